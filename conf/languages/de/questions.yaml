# The German frames of conf/questions.yaml, and those for relations that have no entry. They are model-written.
version: 1
simple: 'Gesucht ist {noun} von {subject}. Wie lautet die Antwort?'
complex: 'Wenn man {subject} in einem Lexikon nachschlägt: Was wird dort als {noun} angegeben?'
simple_blank: 'Vervollständige den Satz: {blank}'
complex_blank: 'In einem Lexikon steht dieser Satz, dem ein Teil fehlt: „{blank}“ Was gehört in die Lücke?'
hop: '{noun} von {subject}'
reverse: 'Von wem oder was ist {object} {noun}?'
false_premise: '{statement} Warum ist das so?'
wrong_object: '{question} Ist es {rival}?'
gap: 'Ergänze die Lücke: {blank}'
named_statement: '{name} von {subject} ist {object}.'
named_question: 'Was ist {name} von {subject}?'
# How a frame's last word and the first word of what is put into it run together. A bar stands for the place.
joins: [['von \|der ', 'vom '], ['von \|das ', 'vom '], ['von \|die ', 'von der ']]
