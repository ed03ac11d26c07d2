founded by:
  property: P112
  names: [founder]
  subject: [ORGANISATION, PLACE]
  object: PERSON
  several: true
  cues: [founded, founder, founders, founding, cofounder, established, started, formed, created, set up]
  gate: ['\b(?:founded|founder|established)\b']
  patterns:
    - '{who}(?: was|,){adverb} (?:co-)?(?:founded|established){when}{where}{when} by {role}{object}{end}'
    - '{who}(?: was|,){adverb} (?:co-)?(?:founded|established){when}{where}{when} by {PERSON}(?:, {PERSON})*,? and {object}{end}'
    - '(?:{PERSON} and )?{start}{object}{aside}(?: and {PERSON})?{adverb} (?:co-)?founded {the}{subject}{stop}'
    - '{PERSON} and {object} (?:co-)?founded {the}{subject}{stop}'
    - '{object}(?:,| {be}) (?:the |a )?(?:co-)?founder (?:and [A-Za-z]+ )?of {the}{subject}{stop}'
    - '{subject} (?:co-)?founder,? {object}{end}'
  hypotheses: ['{subject} was founded by {object}.']
  questions: ['Who founded {subject}?']

inception:
  property: P571
  names: [founded in, founding date]
  subject: [ORGANISATION, PLACE]
  object: DATE
  cues: [founded, founding, established, formed, created, incorporated, started, since, set up]
  gate: ['\b(?:[Ff]ounded|[Ee]stablished|formed)\b.{0,80}\d{4}']
  patterns:
    - '{who}(?: was|,){adverb} (?:founded|established|formed){where}(?: by {PERSON}(?: and {PERSON})?)? (?:in|on) {object}'
    - '^(?:Founded|Established) (?:in|on) {object}, {the}{subject}{end} (?:is|was|has)\b'
    - '{PERSON} (?:co-)?founded {the}{subject}{where} (?:in|on) {object}'
  hypotheses: ['{subject} was founded in {object}.']
  questions: ['On what date was {subject} founded?']
  year_questions: ['In what year was {subject} founded?']

headquarters:
  property: P159
  names: [headquarters location, based in]
  subject: ORGANISATION
  object: PLACE
  several: true
  cues: [headquarters, headquartered, based, head office, offices, seat]
  gate: ['\bheadquarter', '\bbased in\b']
  patterns:
    - '{who}(?: is|,){adverb} (?:headquartered|based) in {the}{object}{stop}'
    - '{who}(?: is|,) an? {describing}(?:headquartered|based) in {the}{object}{stop}'
    - '{who} has its headquarters in {the}{object}{stop}'
    - '{subject}(?:[''’]s)? headquarters (?:is|are) (?:located )?in {the}{object}{stop}'
  hypotheses: ['{subject} is based in {object}.']
  questions: ['Where are the headquarters of {subject}?']
