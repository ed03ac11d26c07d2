# The frames that turn a relation's noun, question or statement into each kind of question.
# Raise the version with any change here or to a catalogue's wordings: it is stored with every question.
version: 1
simple: 'Name the {noun} of {subject}.'
complex: 'If you looked up {subject} in an encyclopedia, {wh} would it give as the {noun}?'
# For a relation that has no noun.
simple_blank: 'Complete the statement: {blank}'
complex_blank: 'An encyclopedia has this statement, with one part missing: "{blank}" What belongs in the gap?'
hop: 'the {noun} of {subject}'
reverse: '{object} is the {noun} of {whom}?'
false_premise: '{statement} Why is that?'
wrong_object: '{question} Is it {rival}?'
# How the wordings of a relation that takes a date change for a year, a longer period and a day.
times:
  year: [[' on (?=\{object)', ' in ']]
  period: [[' on (?=\{object)', ' in '], ['On what date', 'When']]
  day: [[' in (?=\{object)', ' on ']]
