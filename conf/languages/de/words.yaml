# The German words that counting, mining and marking need. They are model-written. docs/languages.md describes them.
articles: der die das den dem des ein eine einer einem einen eines
titles: herr herrn frau dr prof professor könig königin kaiser kaiserin papst präsident präsidentin general graf herzog sir
yes_or_no: ja nein wahr falsch
filler: antwort lautet heißt stadt namens richtig glaube denke wahrscheinlich vermutlich
kinds:
  AWARD: '(?:preis|medaille|orden|kreuz)\b'
  PARTY: 'partei|^(?:SPD|CDU|CSU|FDP|AfD|ÖVP|SPÖ|FPÖ|SED|NSDAP)$'
  SCHOOL: 'universit|hochschule|gymnasium|college|akademie'
patterns:
  abstention: ['\b(?:ich weiß (?:es |das )?(?:leider )?nicht|(?:das )?weiß ich (?:leider )?nicht|keine ahnung|bin (?:mir )?nicht sicher|keine informationen)\b', '^\W*unbekannt\W*$']
  denial: ['\b(?:nicht(?! nur)|nie|niemals|kein|keine|keineswegs|weder|außer|statt|anstatt)\b']
  contrast: ['\b(?:sondern|aber|jedoch|obwohl)\b']
  guess: ['\b(?:oder|beziehungsweise|bzw)\b']
  final_answer: ['\bantwort(?: lautet| ist|:)']
  another_turn: ['\bfrage\s?\d*\s?:']
  agrees: ['^\W*(?:ja|richtig|genau|stimmt)\b']
  rejects_the_premise: ['^\W*nein\b', '\b(?:nicht|nie|falsch|irrtum|tatsächlich)\b']
  doubts_the_subject: ['\b(?:gibt es nicht|existiert nicht|nicht bekannt|nie gehört|fiktiv\w*|erfunden\w*)\b']
