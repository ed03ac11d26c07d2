# French.
has_bare_capitals: true
first_day: 1er
