# The Spanish frames of conf/questions.yaml, and those for relations that have no entry. They are model-written.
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
named_statement: '{name} de {subject} es {object}.'
named_question: '¿Cuál es {name} de {subject}?'
# How a frame's last word and the first word of what is put into it run together. A bar stands for the place.
joins: [['\bde \|el ', 'del '], ['\ba \|el ', 'al ']]
