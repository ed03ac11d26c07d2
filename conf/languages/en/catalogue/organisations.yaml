founded by:
  property: P112
  noun: founder
  names: [founder]
  subject: [ORGANISATION, PLACE]
  object: PERSON
  several: true
  cues: [founded, founder, founders, founding, cofounder, established, started, formed, created, set up]
  gate: ['\b(?:[Ff]ounded|[Ff]ounders?|[Ee]stablished)\b']
  patterns:
    - '{subject}... (?:[Ff]ounded|[Ee]stablished)(?: as {the}{ANY})?{by} {role}{objects}{end}'
    - '{object}... (?:founded|established) {role}{subject}{stop}'
    - '{object} and {PERSON} (?:co-)?founded {role}{subject}{stop}'
    - '{PERSON} and {object} (?:co-)?founded {role}{subject}{stop}'
    - '{object}... (?:{be} |known as )?(?:an? |the |one of the )?(?:[A-Za-z]+ and )?(?:co-)?founders?(?: and [A-Za-z ]{3,25}?)? of {role}{subject}{stop}'
    - "{subject}(?:'s)? (?:co-)?[Ff]ounders?(?: and [A-Za-z]+)?,? {objects}{end}"
  hypotheses: ['{subject} was founded by {object}.']
  questions: ['Who founded {subject}?']

inception:
  property: P571
  noun: founding date
  names: [founded in, founding date]
  subject: [ORGANISATION, PLACE]
  object: DATE
  cues: [founded, founding, established, formed, created, incorporated, started, since, set up]
  gate: ['\b(?:[Ff]ound(?:ed|ing)|[Ee]stablish(?:ed|ment)|[Ff]ormed|created|incorporated|set up|opened in)\b']
  patterns:
    - '{subject}... (?:[Ff]ounded|[Ee]stablished|[Ff]ormed|created|incorporated|set up|opened)(?: as {the}{ANY})?{where}(?: by {role}{ANY}(?:,? (?:and )?{ANY})*)?{where} (?:in |on )?{object}'
    - '(?:founded|established|formed) {role}{subject}{where},? (?:in|on) {object}'
    - '^(?:In|On) {object},? {the}{subject} was (?:founded|established|formed|created)\b'
    - '^(?:In|On) {object},? [^,;]{1,60} (?:co-)?(?:founded|established|formed) {role}{subject}{stop}'
    - "{subject}'s (?:founding|foundation|establishment|inception|formation) (?:in|on) {object}"
    - '(?:founding|establishment|formation) of {the}{subject} (?:in|on) {object}'
  hypotheses: ['{subject} was founded in {object}.']
  questions: ['On what date was {subject} founded?']
  year_questions: ['In what year was {subject} founded?']

headquarters:
  property: P159
  noun: seat
  names: [headquarters location, based in]
  subject: ORGANISATION
  object: PLACE
  several: true
  cues: [headquarters, headquartered, based, head office, offices, seat]
  gate: ['\b[Hh]ead(?:quarter| office)', '\b[Bb]ased in\b', '[a-z]-based (?:[a-z]+ ){0,3}[A-ZÀ-Þ]']
  patterns:
    - '{subject}... (?:[Hh]eadquartered|[Bb]ased) (?:in|at) {area}{object}{stop}'
    - "{subject}... (?:has|had|with) (?:its |{ANY}'s )?(?:[a-z]+ )?(?:headquarters|head office) (?:located )?(?:in|at) {area}{object}{stop}"
    - "{subject}(?:'s)? (?:[a-z]+ )?(?:headquarters|head office)(?: {be})? (?:located |situated )?in {area}{object}{stop}"
    - '{object}-based (?:{quality} ){0,3}{subject}{end}'
  hypotheses: ['{subject} is based in {object}.']
  questions: ['Where are the headquarters of {subject}?']

parent organisation:
  property: P749
  names: [parent organization, subsidiary of]
  subject: ORGANISATION
  object: ORGANISATION
  several: true
  cues: [subsidiary, parent, division, owned, acquired]
  gate: ['\b(?:subsidiary|division) of (?:the )?[A-ZÀ-Þ]']
  patterns:
    - '{subject}... (?:{be} |became )?an? (?:[a-z-]+ ){0,2}(?:subsidiary|division) of {role}{object}{stop}'
  hypotheses: ['{subject} is a subsidiary of {object}.']
  questions: ['Which organisation is the parent of {subject}?']
