# The French words that counting, mining and marking need. They are model-written. docs/languages.md describes them.
articles: le la les l un une des du
titles: monsieur madame mme dr docteur professeur roi reine pape président présidente général comte duc sir
yes_or_no: oui non vrai faux
filler: réponse appelle agit ville bonne crois pense probablement
kinds:
  AWARD: '^(?:prix|médaille|ordre|légion)\b'
  PARTY: '^parti\b|^(?:PS|UMP|RPR|PCF|LR)$'
  SCHOOL: 'universit|école|lycée|collège|college|conservatoire'
patterns:
  abstention: ['\b(?:je (?:ne (?:le )?)?sais pas|je ne suis pas (?:sûre?|certaine?)|aucune idée|je l[''’]ignore|pas d[''’]informations?)\b', '^\W*inconnue?\W*$']
  denial: ['\b(?:pas(?! seulement|-de)|jamais|ni|non(?! seulement)|sauf|excepté|au lieu de)\b']
  contrast: ['\b(?:mais|cependant|pourtant|bien que)\b']
  guess: ['\bou\b']
  final_answer: ['\bréponse(?: finale)?(?: est|\s?:)']
  another_turn: ['\bquestion\s?\d*\s?:']
  agrees: ['^\W*(?:oui|exact|en effet|tout à fait)\b']
  rejects_the_premise: ['^\W*non\b', '\b(?:pas|jamais|faux|erreur|en réalité|en fait)\b']
  doubts_the_subject: ['\b(?:n[''’]existe pas|ne connais pas|aucune trace|fictif|fictive|inventée?)\b']
