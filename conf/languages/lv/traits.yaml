# Latvian. The lists are model-written.
inflects: names
finals: s is a e
endings: a as es am im ai ei u i ā ē ī
