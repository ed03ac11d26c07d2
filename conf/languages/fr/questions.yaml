# The French frames of ../en/questions.yaml, and those for relations that have no entry. They are model-written.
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
# How a frame's last word and the first word of what is put into it run together. A bar stands for the place.
joins: [['\bde \|le ', 'du '], ['\bde \|(?=[AEIOUÀÂÉÈÊÎÔaeiouéèê])', "d'"]]
# The statement for a relation that has only a name: the first frame whose expression finds the name. A name of
# unknown form is set out as a label, since a sentence around it might not be grammatical.
named:
  - ['^(?:est|sont|était|fut|a|ont|se) ', '{subject} {name} {object}.']
  - ["^(?:l[ea] |l['’]).* de$", '{subject} est {name} {object}.']
  - ["^(?:l[ea] |l['’])", '{name} de {subject} est {object}.']
  - ['', '{subject} – {name} : {object}.']
# How the wordings of a relation that takes a date change for a year, a longer period and a day.
times:
  year: [[' le (?=\{object)', ' en ']]
  period: [[' le (?=\{object)', ' en ']]
  day: [[' en (?=\{object)', ' le ']]
