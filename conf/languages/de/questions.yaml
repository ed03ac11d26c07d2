# The German frames of ../en/questions.yaml, and those for relations that have no entry. They are model-written.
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
# How a frame's last word and the first word of what is put into it run together. A bar stands for the place.
joins: [['von \|der ', 'vom '], ['von \|das ', 'vom '], ['von \|die ', 'von der ']]
# The statement for a relation that has only a name: the first frame whose expression finds the name. A name of
# unknown form is set out as a label, since a sentence around it might not be grammatical.
named:
  - ['^(?:ist|sind|war|waren|wird|wurde|wurden|hat|hatte) (?:.* )?(?:[A-ZÄÖÜ]\w+ )?(?:von|in|an|am|auf|aus|bei|für|mit|nach|zu|durch)$', '{subject} {name} {object}.']
  - ['^(?!ge|ver|be|er|ent|zer)[a-zäöüß]+te?n? (?:von|in|an|am|auf|aus|bei|für|mit|nach|zu|durch)$|^[a-zäöüß]{3,}(?:ete|rte|lte|hte|ckte|gte|nnte)$', '{subject} {name} {object}.']
  - ['^(?:[Dd]er |[Dd]ie |[Dd]as )?[A-ZÄÖÜ]\w+ (?:von|in|für)$', '{subject} ist {name} {object}.']
  - ['^(?:[Dd]er |[Dd]ie |[Dd]as )?[A-ZÄÖÜ]\w+$', '{name} von {subject} ist {object}.']
  - ['', '{subject} – {name}: {object}.']
# How the wordings of a relation that takes a date change for a year, a longer period and a day.
times:
  year: [[' am (?=\{object)', ' im Jahr ']]
  period: [[' am (?=\{object)', ' im '], ['An welchem Tag', 'Wann']]
  day: [['\b(wurde|erschien) (?=\{object)', '\1 am ']]
