# The French frames of conf/questions.yaml, and those for relations that have no entry. They are model-written.
version: 1
simple: 'Indique {noun} de {subject}.'
complex: "Si l'on cherchait {subject} dans une encyclopédie, qu'y trouverait-on comme étant {noun} ?"
simple_blank: 'Complète la phrase : {blank}'
complex_blank: 'Une encyclopédie contient cette phrase, dont une partie manque : « {blank} » Que faut-il y mettre ?'
hop: '{noun} de {subject}'
reverse: 'De qui ou de quoi {object} est {noun} ?'
false_premise: '{statement} Pourquoi ?'
wrong_object: "{question} Est-ce {rival} ?"
gap: 'Complète : {blank}'
named_statement: '{name} de {subject} est {object}.'
named_question: 'Quel est {name} de {subject} ?'
# How a frame's last word and the first word of what is put into it run together. A bar stands for the place.
joins: [['\bde \|le ', 'du '], ['\bde \|(?=[AEIOUÀÂÉÈÊÎÔaeiouéèê])', "d'"]]
