capital:
  property: P36
  names: [capital city, has capital]
  subject: PLACE
  object: PLACE
  cues: &capital_cues [capital, capitals, seat, administrative center, administrative centre, headquarters]
  gate: ['\b(?:capital|seat|administrative cent(?:er|re))\b']
  patterns:
    - '{object}... (?:(?:{be}|became|serve[sd] as){adverb} )?{the}(?:(?:largest|most populous) city and (?:the )?)?(?:(?:state|provincial|national|county) )?(?:capital(?: city)?|(?<=county )seat|administrative cent(?:er|re))(?: and (?:the )?(?:[a-z]+ ){1,2}city)? of {area}{subject}{stop}'
    - '\b(?:[Tt]he) capital(?: city| and largest city)? of {area}{subject}(?: is| was) {object}{stop}'
    - '\b(?:in|to|from|at|near) the capital(?: city)? of {area}{subject:COUNTRY}, {object}{stop}'
    - "{subject}'s (?:[a-z]+ ){0,3}(?:capital(?: city)?|seat|administrative cent(?:er|re))(?: and (?:[a-z]+ ){1,2}city)?(?:,| is| was| of)? (?:at |the (?:city|town) of )?{object}{stop}"
    - "{start}{object}(?:,| is) {the}{subject}'s capital\\b(?: city)?{stop}"
    - 'the {subject:NATIONALITY} capital(?: city)?(?:,| of)? {object}{stop}'
    - '{subject}... (?:with|has|had) (?:its|{ANY}.s) (?:capital|seat) (?:at|in) {object}{stop}'
  hypotheses: ['{object} is the capital of {subject}.']
  questions: ['What is the capital of {subject}?']

capital of:
  property: P1376
  noun: ''
  subject: PLACE
  object: PLACE
  several: true
  inverse: capital
  cues: *capital_cues
  phrases:
    - '{subject}... (?:(?:{be}|became) )?{the}(?:[a-z]+ )?capital(?: city)?(?: and [a-z ]+ city)? of {area}{object}'
    - 'capital(?: city)? of {area}{object}(?:,| {be}) {subject}'
    - "{object}'s capital(?: city)?(?:,| {be}| of)? {subject}"
  hypotheses: ['{subject} is the capital of {object}.']
  questions: ['What is {subject} the capital of?']

located in:
  property: P131
  noun: location
  names: [located in the administrative territorial entity, location]
  subject: [PLACE, SCHOOL, WATER]
  object: PLACE
  several: true
  cues: [located, situated, lies, city, town, village, county, district, province, region, municipality, state]
  gate: &somewhere
    - '\b(?:in|at|near|of|from|to) (?:the )?[A-ZÀ-Þ][A-Za-zÀ-ÿ. -]{2,30}(?:,| in) [A-ZÀ-Þ]'
    - '\b(?:located|situated|lies)\b'
    - '\b(?:city|town|village|municipality|commune|township|community|district|county|river|lake|mountain|island|suburb|school|university|park|station|province|region) (?:in|of) (?:the )?(?:[a-z-]+ ){0,3}[A-ZÀ-Þ]'
  patterns: &lies_in
    # "In Paris, France." but neither "in France, Spain and Italy" nor "In 1940 in France, Germany attacked".
    - '[^.] (?:in|at|near|of|from|to) {area}(?:{PLACE}, ){0,2}{subject}, {the}{regions}(?= ?[.;)(–]|$|,? (?:in|on|where|to|from|with|for|as|at|an?|the|is|was|which|by|{DATE}|and (?:[a-z]+ed|is|was|has|had|{irregular}))(?!\w))'
    - '{subject}... (?:located|situated|lies|lying)(?: [^,;]{1,40}?)?? (?:in|within) {area}{regions}{stop}'
    - '{subject}... (?:{be} )?an? {describing}(?:city|town|village|municipality|commune|township|community|district|county|river|lake|mountain|island|suburb|school|university|college|park|station|province|region|place|settlement|parish|hamlet|neighbou?rhood|church|building|museum|airport|state|stream|area)(?: {preposition} {area}{ANY},?)?? (?:in|of) {area}{regions}{stop}'
    - '[^.] (?:in|at|near|of) {the}{subject:PLACE|SCHOOL|WATER!} in {area}{regions}{stop}'
  phrases: &beside
    - '{subject}(?:, {PLACE})?, {object}(?!,? (?:and|or) |, {ANY})'
    - '{subject}(?:,| {be})? in {area}{object}'
  hypotheses: ['{subject} is located in {object}.']
  questions: ['Where is {subject} located?']

country:
  property: P17
  subject: [PLACE, ORGANISATION, WATER, SCHOOL, TEAM, PARTY]
  object: COUNTRY
  several: true
  cues: [country, located, situated, lies, based, city, town, village, district, province, region, municipality, national]
  gate:
    - '(?:[A-Z][^ ]+(?:,| in)|(?:located|situated|lies|based|headquartered) in|(?:is|was) an? [a-z -]+ (?:in|of)) (?:the )?(?:[a-z]+ )?(?:United [SK]|U\.?[SK]|[A-ZÀ-Þ][a-z]+(?:ia|land|any|ance|ada|ain|ina|aly|pan|ico|den|way|stan|zil|ark|key|ece|ium|ary|gal|ypt|ael|ran|raq|ile|eru|uba|nya|ica|ds|es|ea)\b)'
    - '\b(?:is|was) an? (?:[a-z]+ )?[A-Z][a-z]+(?:an|ish|ese|ch|ss) '
    - '\b(?:state|province|city|town|island) of [A-ZÀ-Þ]'
  patterns:
    - '[^.] (?:in|at|near|of|from|to) {area}(?:{PLACE}, ){0,3}{subject:PLACE}, {the}{regions}(?= ?[.;)(–]|$|,? (?:in|on|where|to|from|with|for|as|at|an?|the|is|was|which|by|{DATE}|and (?:[a-z]+ed|is|was|has|had|{irregular}))(?!\w))'
    - '{subject}... (?:located|situated|lies|lying|based|headquartered)(?: [^,;]{1,40}?)?? (?:in|within) {area}{regions}{stop}'
    - '{subject}... {be} an? {describing}[a-z]+(?: {preposition} {area}{ANY},?)?? (?:in|of) {area}{regions}{stop}'
    - '{subject}... {be} an? (?:[a-z]+ )?{object:NATIONALITY} {describing}(?:company|corporation|bank|airline|manufacturer|party|club|team|university|school|organi[sz]ation|station|newspaper|city|town|village|municipality|park|island)\b'
    - 'the {object:NATIONALITY|COUNTRY} (?:state|province|city|town|island|region) of {subject}{stop}'
    - '[^.] (?:in|at|near|of) {the}{subject:PLACE|SCHOOL|WATER!} in {area}{regions}{stop}'
  phrases: *beside
  hypotheses: ['{subject} is in {object}.']
  questions: ['In which country is {subject}?']

mouth:
  property: P403
  names: [mouth of the watercourse, flows into]
  subject: [WATER, PLACE]
  object: [WATER, PLACE]
  several: true # a bay and its sea are both right
  cues: [flows, flow, flowing, empties, drains, tributary, tributaries, mouth, joins, confluence, discharges]
  gate: ['\b(?:flow(?:s|ing)|empt(?:ies|ying)|drain(?:s|ing)|discharg(?:es|ing)|joins)\b.{0,80}[A-ZÀ-Þ]', '\b(?:tributar|confluence)']
  patterns:
    - '{subject}... (?:flow(?:s|ing)|empt(?:ies|ying)|drain(?:s|ing)|discharg(?:es|ing))(?: [^;]{1,60}?)?? (?:into|to join) {the}(?:river )?{object}{stop}'
    - '{subject}... (?:{be} )?(?:an?|the) {describing}tributary (?:of|to) {the}(?:river )?{object}{stop}'
    - '{subject:WATER}... (?:joins|joining) {the}{object:WATER}{stop}'
    - "confluence of {the}{subject} with {the}{object}{stop}"
    - "{subject}'s confluence with {the}{object}{stop}"
    - "{object}'s (?:[a-z]+ )?tributar(?:y|ies)(?:,| {be}| include)? {the}{subjects}{stop}"
    - '{subject}... (?:flows|drains|runs)(?: [^;]{1,60}?)?? to {the}{object:WATER}{stop}'
  hypotheses: ['{subject} flows into {object}.']
  questions: ['What does the {subject} flow into?']

shares border with:
  property: P47
  noun: neighbour
  names: [borders]
  subject: PLACE
  object: PLACE
  several: true
  symmetric: true
  cues: [borders, border, bordered, bordering, neighbour, neighbor, neighbouring, neighboring]
  gate: ['\bborder(?:s|ed|ing) (?:by |with |the )*[A-ZÀ-Þ]']
  patterns:
    - '{subject}... (?:borders|bordered by|shares (?:an? |its )?(?:[a-z]+ )?borders? with) {the}{objects}{stop}'
  hypotheses: ['{subject} borders {object}.']
  questions: ['Name a place that borders {subject}.']

official language:
  property: P37
  subject: PLACE
  object: LANGUAGE
  several: true
  cues: [official, language, languages]
  gate: ['official language']
  patterns:
    - '{objects} {be} (?:the|an) official languages? (?:of|in) {the}{subjects}{stop}'
    - 'official languages? (?:of|in) {the}{subject} {be} {objects}{stop}'
    - "{subject}'s official languages? {be} {objects}{stop}"
  hypotheses: ['The official language of {subject} is {object}.']
  questions: ['What is the official language of {subject}?']
