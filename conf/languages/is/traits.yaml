# Icelandic. The lists are model-written.
inflects: names
endings: s i ar u
has_surname_last: false
