spouse:
  property: P26
  names: [married to, wife, husband]
  subject: PERSON
  object: PERSON
  several: true
  symmetric: true
  cues: [married, marry, marries, marriage, wife, husband, spouse, wed, wedding, widow, divorced, consort]
  gate: ['\b(?:married|marriage|marrying|wife|husband|widow|divorced)\b', '\b(?:son|daughter|child|children|born) (?:of|to) [A-ZÀ-Þ]']
  patterns:
    - '{subject}... (?:(?:met and )?married(?: to)?|marrying|divorced){when}{where} {role}(?:, )?{object}{end}'
    - "{subject}(?:'s| and (?:his|her)) {kin}(?:wife|husband|widow)(?:,| {be})? {role}{object}{end}"
    - "{subject}'s (?:first |second )?marriage (?:was )?(?:to|with) {role}{object}{end}"
    - '{subject}... (?:{be} )?{the}{kin}(?:wife|husband|widow|consort) of {role}{object}{end}'
    - '{start}{subject} and {object} (?:were |got )?(?:married|divorced)\b'
    - '(?:marriage|wedding) (?:of|between) {subject} (?:and|to) {object}{end}'
    - '(?:son|daughter|child|children|born) (?:of|to) {role}{subject}(?:, (?:an?|the) [^,]{1,50},)? and {role}(?:wife,? )?{object}{end}'
  hypotheses: ['{subject} was married to {object}.']
  questions: ['Who was {subject} married to?']

child:
  property: P40
  names: [children, parent of]
  subject: PERSON
  object: PERSON
  several: true
  cues: [son, sons, daughter, daughters, child, children, father, mother, parents, born to]
  gate: ['\b(?:sons?|daughters?|child|children|parents)\b[ ,:]+(?:of |were |are |was |is |including )?(?:[a-z]+ ){0,3}[A-ZÀ-Þ]', '\b[Bb]orn\b.{0,60} to [A-ZÀ-Þ]']
  patterns:
    - "{subject}(?:'s| and (?:his|her)) {kin}(?:son|daughter|child)(?: and (?:heir|successor))?(?:,| {be})? {role}{object}{end}"
    - "{subject}'s {kin}(?:sons|daughters|children)(?:,|:| {be}| include)? {objects}{end}"
    - "{object}... (?:{be} |as )?(?:[Tt]he |[Aa] )?{kin}(?:son|daughter|child)(?: and heir)? of {role}{subject}{end}"
    - "{object}... (?:{be} |as )?(?:[Tt]he |[Aa] )?{kin}(?:son|daughter|child) of {role}{PERSON}(?: of {PLACE})?(?:, (?:an?|the) [^,]{1,50},)? and {role}(?:wife,? )?{subject}{end}"
    - "{object}... [Bb]orn{when}{where}{when},? to {role}{subjects}{end}"
    - "{object}'s parents(?:,| were| are)? {role}{subjects}{end}"
    - "{subject}... (?:had|has|have) (?:a|one|two|three|four|five) (?:sons?|daughters?|child|children)[,:] {objects}{end}"
  hypotheses: ['{object} is the child of {subject}.']
  questions: ['Name a child of {subject}.']

father:
  property: P22
  subject: PERSON
  object: PERSON
  inverse: child
  cues: [father, son, daughter, child, children, parents, dad, born to, fathered, sired, begat]
  gate: ['\bfather\b[ ,]+(?:[a-z]+ ){0,4}[A-ZÀ-Þ]']
  patterns:
    - "{subject}'s {kin}father(?:,| {be})? {role}{object}{end}"
    - '{object}... (?:{be} )?{the}father of {role}{subjects}{end}'
  phrases: &child_of
    - '{subject}... (?:{be} )?{a}{kin}(?:son|daughter|child) of (?:{role}{PERSON},? and )?{role}{object}'
    - "{object}'s {kin}(?:son|daughter|child),? {subject}"
    - "{subject}(?:,| {be}) {object}'s {kin}(?:son|daughter|child)"
    - '{subject}... born{when}{where} to (?:{PERSON} and )?{object}'
  hypotheses: ['{object} is the father of {subject}.', '{subject} is the child of {object}.']
  questions: ['Who is the father of {subject}?']

mother:
  property: P25
  subject: PERSON
  object: PERSON
  inverse: child
  cues: [mother, son, daughter, child, children, parents, mom, mum, born to, gave birth, bore]
  gate: ['\bmother\b[ ,]+(?:[a-z]+ ){0,4}[A-ZÀ-Þ]']
  patterns:
    - "{subject}'s {kin}mother(?:,| {be})? {role}{object}{end}"
    - '{object}... (?:{be} )?{the}mother of {role}{subjects}{end}'
  phrases: *child_of
  hypotheses: ['{object} is the mother of {subject}.', '{subject} is the child of {object}.']
  questions: ['Who is the mother of {subject}?']

sibling:
  property: P3373
  names: [brother, sister]
  subject: PERSON
  object: PERSON
  several: true
  symmetric: true
  cues: [brother, brothers, sister, sisters, sibling, siblings, twin]
  gate: ['\b(?:brothers?|sisters?|siblings|sons|daughters|children)\b[ ,:]+(?:[a-z]+ ){0,4}[A-ZÀ-Þ]']
  patterns:
    - "{subject}(?:'s| and (?:his|her)) {kin}(?:half-)?(?:brother|sister)(?:,| {be})? {role}{object}{end}"
    - "{subject}'s {kin}(?:brothers|sisters|siblings)(?:,|:| {be}| include)? {objects}{end}"
    - '{subject}... (?:{be} )?{a}{kin}(?:half-)?(?:brother|sister) (?:of|to) {role}{objects}{end}'
    - "{subject}... (?:had|has) (?:an?|one|two|three|four) {kin}(?:brothers?|sisters?|siblings)[,:] {objects}{end}"
    - '\b(?:brothers|sisters|siblings|sons|daughters)[,:]? (?:{PERSON}, )*{subject}(?:,? and|,) {objects}{end}'
  hypotheses: ['{subject} is a sibling of {object}.']
  questions: ['Name a brother or sister of {subject}.']
