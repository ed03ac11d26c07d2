# German. The lists are model-written.
endings: s
capitalises_nouns: true
