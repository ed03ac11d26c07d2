# Greek. The lists are model-written.
inflects: names
finals: ος ός ης ής ας άς α ά η ή ο ό
endings: ου ού ο ό η ή α ά ας άς ης ής
has_bare_capitals: true
