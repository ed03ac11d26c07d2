place of birth:
  property: P19
  names: [birthplace, birth place, born in]
  subject: PERSON
  object: PLACE
  several: true # a town, its region and its country are all right
  cues: [born, birth, birthplace, native, hometown, natal]
  gate: ['\b[Bb]orn\b', 'birthplace', 'native of']
  patterns:
    - '{who} was born{when} (?:in|at) {settlement}{the}{object}{stop}'
    - '{who} was born{when} (?:in|at|near) {settlement}{PLACE}, {the}{object}{stop}'
    - '{subject}(?: \(|, )born(?: (?:on |in )?{DATE},?)? in {the}{object}{stop}'
    - '^Born{when} in {the}{object}(?:, {PLACE})?{when}, {subject}{end} [a-z]'
    - '{start}{object}{aside}(?:,| {be}) the birthplace of {role}{subject}{end}'
    - '{who}(?:,| {be}) a native of {object}{stop}'
  hypotheses: ['{subject} was born in {object}.']
  questions: ['Where was {subject} born?', 'What is the birthplace of {subject}?']

date of birth:
  property: P569
  names: [birth date, birthday, born on]
  subject: PERSON
  object: DATE
  cues: [born, birth, birthday]
  gate: ['\b[Bb]orn\b', '\d{4} ?[–—-] ?[^()]{0,18}\d{4}\)']
  patterns:
    - '{who} was born{where} (?:on|in) {object}'
    - '{subject}(?: \((?:[^()]{0,80}[;,] )?|, )born (?:on |in )?{object}'
    - '^Born{where} (?:on|in) {object}{where}, {subject}{end} [a-z]'
    # Without the "was", two years in brackets are as often a reign or a term of office.
    - '{subject} \((?:[^()]{0,80}; )?{object}{dash}{DATE}\),? was (?:an?|the|one)\b'
  hypotheses: ['{subject} was born on {object}.']
  questions: ['On what date was {subject} born?']
  year_questions: ['In what year was {subject} born?']

place of death:
  property: P20
  names: [death place, died in]
  subject: PERSON
  object: PLACE
  several: true
  cues: [died, dies, death, killed, passed away, assassinated, murdered, executed]
  gate: ['\bdied\b']
  patterns:
    - '{who} died(?: of (?:an? )?[a-z]+(?: [a-z]+)?)?{when}(?: at (?:his|her) home)? (?:in|at) {the}{object}{stop}'
  hypotheses: ['{subject} died in {object}.']
  questions: ['Where did {subject} die?']

date of death:
  property: P570
  names: [death date, died on]
  subject: PERSON
  object: DATE
  cues: [died, dies, death, killed, passed away, assassinated]
  gate: ['\bdied\b', '\d{4} ?[–—-] ?[^()]{0,18}\d{4}\)']
  patterns:
    - '{who} died(?: of (?:an? )?[a-z]+(?: [a-z]+)?)?{where} (?:on|in) {object}'
    - '{subject} \((?:[^()]{0,80}; )?{DATE}{dash}{object}\),? was (?:an?|the|one)\b'
  hypotheses: ['{subject} died on {object}.']
  questions: ['On what date did {subject} die?']
  year_questions: ['In what year did {subject} die?']

spouse:
  property: P26
  names: [married to, wife, husband]
  subject: PERSON
  object: PERSON
  several: true
  symmetric: true
  cues: [married, marry, marries, marriage, wife, husband, spouse, wed, wedding, widow, divorced, consort]
  gate: ['\bmarried\b', '\b(?:wife|husband)\b']
  patterns:
    - '{who}{adverb} (?:had )?(?:married|{be} married to) {role}{object}{end}'
    - '{subject}(?:''s|’s| and (?:his|her)) (?:first |second |third )?(?:wife|husband),? {object}{end}'
    - '{start}{object}{brackets}(?:,| {be}) (?:the )?(?:first |second )?(?:wife|husband) of {role}{subject}{end}'
  hypotheses: ['{subject} was married to {object}.']
  questions: ['Who was {subject} married to?']

father:
  property: P22
  subject: PERSON
  object: PERSON
  cues: [father, son, daughter, child, children, parents, dad, born to, fathered, sired, begat]
  gate: ['\bfather\b', '\b(?:son|daughter) of\b']
  patterns:
    - '{subject}[''’]s father(?:,| was) {object}{end}'
    - '{start}{object}{brackets}(?:,| {be}) (?:the )?father of {subject}{end}'
    - '{who}(?:,| {be}) (?:the |a )?(?:[a-z]+ )?(?:son|daughter) of {role}{object}{brackets},? and his (?:[a-z]+ )?wife'
  phrases: &child_of
    - '{subject}{aside}(?:,| {be})? (?:the |a )?(?:[a-z]+ )?(?:son|daughter|child) of (?:{PERSON} and )?{role}{object}'
    - '{object}[''’]s (?:[a-z]+ )?(?:son|daughter|child),? {subject}'
    - '{subject}(?:,| {be}) {object}[''’]s (?:[a-z]+ )?(?:son|daughter|child)'
    - '{subject} was born{when}{where} to (?:{PERSON} and )?{object}'
  hypotheses: ['{object} is the father of {subject}.', '{subject} is the child of {object}.']
  questions: ['Who is the father of {subject}?']

mother:
  property: P25
  subject: PERSON
  object: PERSON
  cues: [mother, son, daughter, child, children, parents, mom, mum, born to, gave birth, bore]
  gate: ['\bmother\b', '\b(?:son|daughter) of\b']
  patterns:
    - '{subject}[''’]s mother(?:,| was) {object}{end}'
    - '{start}{object}{brackets}(?:,| {be}) (?:the )?mother of {subject}{end}'
    - '{who}(?:,| {be}) (?:the |a )?(?:[a-z]+ )?(?:son|daughter) of {role}{PERSON}{brackets},? and his (?:[a-z]+ )?wife,? {object}{end}'
  phrases: *child_of
  hypotheses: ['{object} is the mother of {subject}.', '{subject} is the child of {object}.']
  questions: ['Who is the mother of {subject}?']

educated at:
  property: P69
  names: [alma mater, studied at]
  subject: PERSON
  object: ORGANISATION
  several: true
  cues: [educated, studied, graduated, graduate, attended, alumnus, alumna, degree, student, doctorate, enrolled]
  gate: ['\b(?:educated at|studied|graduated from|graduate of)\b']
  patterns:
    - '{who}{adverb} (?:was educated at|studied(?: [a-z]+(?: and [a-z]+)?)? at|graduated from|{be} a graduate of) {the}{object}{stop}'
  hypotheses: ['{subject} studied at {object}.']
  questions: ['At which school or university did {subject} study?', 'Where was {subject} educated?']

occupation:
  property: P106
  names: [profession, job]
  subject: PERSON
  object: TERM
  several: true
  cues: [is a, is an, was a, was an, career, worked, works as, profession, occupation, served, became, former]
  phrases:
    - '{subject}{aside}(?:,| {be}) (?:an?|the) (?:[\w-]+,? ){0,6}{object}'
    - '{object} {subject}'
  hypotheses: ['{subject} is a {object}.']
  questions: ['What is the occupation of {subject}?']

religion:
  property: P140
  names: [religion or worldview]
  subject: ANY
  object: TERM
  several: true
  cues: [religion, religious, faith, converted, convert, devout, believer, follower, baptized, baptised, ordained, priest, bishop, worship]
  hypotheses: ['The religion of {subject} is {object}.']
  questions: ['What is the religion of {subject}?']

sport:
  property: P641
  subject: ANY
  object: TERM
  several: true
  cues: [sport, play, plays, played, player, team, club, league, coach, competed, competes, championship, tournament, match, season]
  hypotheses: ['{subject} plays {object}.', '{subject} is about {object}.']
  questions: ['Which sport is {subject} associated with?']
