capital:
  property: P36
  names: [capital city, has capital]
  subject: PLACE
  object: PLACE
  cues: &capital_cues [capital, capitals, seat, administrative center, administrative centre, headquarters]
  gate: ['\bcapital\b']
  patterns:
    - '{start}{the}{object}{aside}(?:,| {be}{adverb}| became) (?:the )?capital(?: city| and (?:the )?(?:largest|most populous) city)? of {the}{subject}{stop}'
    - '(?:^The|\bthe) capital(?: city| and largest city)? of {the}{subject}(?: is| was) {object}{stop}'
    - '{subject}[''’]s capital(?: city)?(?:,| is| of) {object}{stop}'
    - '{start}{object}(?:,| is) {the}{subject}[''’]s capital\b(?: city)?{stop}'
  hypotheses: ['{object} is the capital of {subject}.']
  questions: ['What is the capital of {subject}?']

capital of:
  property: P1376
  subject: PLACE
  object: PLACE
  several: true
  cues: *capital_cues
  phrases:
    - '{subject}{aside}(?:,| {be}| became) (?:the )?(?:[a-z]+ )?capital(?: city)? of {the}{object}'
    - 'capital(?: city)? of {the}{object}(?:,| {be}) {subject}'
    - '{object}[''’]s capital(?: city)?(?:,| {be}| of)? {subject}'
  hypotheses: ['{subject} is the capital of {object}.']
  questions: ['What is {subject} the capital of?']

located in:
  property: P131
  names: [located in the administrative territorial entity, location]
  subject: PLACE
  object: PLACE
  several: true
  cues: [located, situated, lies, city, town, village, county, district, province, region, municipality, state]
  gate: ['\b(?:in|at|near) \p{Lu}[\pL. ]{2,25}, \p{Lu}', '\b(?:located|situated|lies|city|town|village) in\b']
  patterns:
    # "In Paris, France." but neither "in France, Spain and Italy" nor "In 1940 in France, Germany attacked".
    - '[a-z] (?:in|at|near) {subject}, {object}(?=[.;)]|$|,? (?:in|on|where|to|from|with|for)\b)'
    - '{who} (?:is (?:located|situated)|lies) in {the}{object}{stop}'
    - '{who}(?:,| is) an? (?:[a-z]+ ){0,2}(?:city|town|village|municipality) in (?:(?:north|south|east|west)[a-z]* |central )?{the}{object}{stop}'
  phrases: &lies_in
    - '{subject}(?:, {PLACE})?, {object}(?!,? (?:and|or) |, [A-Z])'
    - '{subject}(?:,| {be})?(?: (?:located|situated))? in (?:[a-z]+ern |central )?{the}{object}'
  hypotheses: ['{subject} is located in {object}.']
  questions: ['Where is {subject} located?']

country:
  property: P17
  subject: ANY
  object: PLACE
  several: true
  cues: [country, located, situated, lies, based, city, town, village, district, province, region, municipality, national]
  phrases: *lies_in
  hypotheses: ['{subject} is in {object}.']
  questions: ['In which country is {subject}?']

mouth:
  property: P403
  names: [mouth of the watercourse, flows into]
  subject: PLACE
  object: PLACE
  several: true # a bay and its sea are both right
  cues: [flows, flow, flowing, empties, drains, tributary, tributaries, mouth, joins, confluence, discharges]
  gate: ['\b(?:flows|empties|drains|discharges)\b', '\btributary of\b']
  patterns:
    - '{who} (?:flows|empties|drains|discharges)(?: (?:north|south|east|west)[a-z]*)? into {the}{object}{stop}'
    - '{who}(?:,| is) an? (?:[a-z]+ ){0,2}tributary of {the}{object}{stop}'
  hypotheses: ['{subject} flows into {object}.']
  questions: ['What does the {subject} flow into?']
