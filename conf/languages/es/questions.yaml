# The Spanish frames of ../en/questions.yaml, and those for relations that have no entry. They are model-written.
version: 1
simple: 'Indica {noun} de {subject}.'
complex: 'Si buscaras {subject} en una enciclopedia, ¿qué figuraría como {noun}?'
simple_blank: 'Completa la frase: {blank}'
complex_blank: 'En una enciclopedia aparece esta frase, a la que le falta una parte: «{blank}» ¿Qué va en el hueco?'
hop: '{noun} de {subject}'
reverse: '¿De quién o de qué es {object} {noun}?'
false_premise: '{statement} ¿Por qué?'
wrong_object: '{question} ¿Es {rival}?'
gap: 'Rellena el hueco: {blank}'
# How a frame's last word and the first word of what is put into it run together. A bar stands for the place.
joins: [['\bde \|el ', 'del '], ['\ba \|el ', 'al ']]
# The statement for a relation that has only a name: the first frame whose expression finds the name. A name of
# unknown form is set out as a label, since a sentence around it might not be grammatical.
named:
  - ['^(?:es|son|era|fue|fueron|está|están|se|tiene|ha) |^\w+(?:ó|aron|ieron)\b', '{subject} {name} {object}.']
  - ['^(?:el|la) .* de$', '{subject} es {name} {object}.']
  - ['^(?:el|la) ', '{name} de {subject} es {object}.']
  - ['', '{subject} – {name}: {object}.']
# How the wordings of a relation that takes a date change for a year, a longer period and a day.
times:
  year: [[' el (?=\{object)', ' en ']]
  period: [[' el (?=\{object)', ' en '], ['En qué fecha', 'Cuándo']]
  day: [[' en (?=\{object)', ' el ']]
