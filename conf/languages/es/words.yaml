# The Spanish words that counting, mining and marking need. They are model-written. docs/languages.md describes them.
articles: el la los las un una unos unas
titles: señor señora don doña sr sra dr doctor profesor rey reina papa presidente presidenta general conde duque sir
yes_or_no: sí no verdadero falso
filler: respuesta llama ciudad correcta creo probablemente
kinds:
  AWARD: '^(?:premio|medalla|orden)\b'
  PARTY: '^partido\b|^(?:PSOE|PP|PRI|PAN|PRD)$'
  SCHOOL: 'universi|colegio|escuela|college|conservatorio'
patterns:
  abstention: ['\b(?:no (?:lo )?s[eé](?=\W*$|[.,;]| (?:cuál|quién|dónde|cuándo|qué|la respuesta))|no estoy segur[oa]|ni idea|no tengo (?:ni )?(?:idea|información)|desconozco)\b', '^\W*desconocid[oa]\W*$']
  denial: ['\b(?:no(?! solo| sólo)|nunca|jamás|ni|tampoco|excepto|salvo|en (?:vez|lugar) de)\b']
  contrast: ['\b(?:sino|pero|aunque|sin embargo)\b']
  guess: ['\b(?:o|u)\b(?![''’.])']
  final_answer: ['\brespuesta(?: final| correcta)?(?: es|:)']
  another_turn: ['\bpregunta\s?\d*\s?:']
  agrees: ['^\W*(?:sí|correcto|exacto|así es)\b']
  rejects_the_premise: ['\b(?:no|nunca|falso|incorrecto|en realidad)\b']
  doubts_the_subject: ['\b(?:no existe|no conozco|no hay (?:registro|constancia)|fictici[oa]|inventad[oa])\b']
