place of birth:
  property: P19
  names: [birthplace, birth place, born in]
  subject: PERSON
  object: PLACE
  cues: [born, birth, birthplace, native, hometown, natal]
  gate: ['\b[Bb]orn\b', 'birthplace', 'native of', '\d{4},? (?:in )?[A-ZÀ-Þ][A-Za-zÀ-ÿ ,]+[–—]']
  patterns:
    - '{subject}... [Bb]orn(?: and (?:raised|educated|brought up))?(?: (?:as )?{PERSON},?)?{when}(?: (?:to|into) {role}(?:{PERSON}(?: and {PERSON})?|family|parents),?)? (?:in|at) {area}{object}{stop}'
    - '{subject}... born{when},? {object}(?=[,)])'
    - '{subject}... [Aa] native of {area}{object}{stop}'
    - '{subject} \((?:[^()]*; )?{DATE},? (?:in )?{object}(?:, {PLACE}){0,2}{dash}{DATE}'
    - '{object}... (?:the )?birthplace of {role}{subjects}{end}'
    - '{subject} \({object}(?:, {PLACE}){0,2}, {DATE}{dash}(?:{PLACE}, ){0,2}{DATE}\)'
  hypotheses: ['{subject} was born in {object}.']
  questions: ['Where was {subject} born?', 'What is the birthplace of {subject}?']

date of birth:
  property: P569
  names: [birth date, birthday, born on]
  subject: PERSON
  object: DATE
  cues: [born, birth, birthday]
  gate: ['\b[Bb]orn\b', &life '\d{4}[A-Za-zÀ-ÿ ,]{0,40}[–—-][A-Za-zÀ-ÿ\d ,.]{0,24}\d{4}[A-Za-zÀ-ÿ ,]{0,40}\)']
  patterns:
    - '{subject}... (?:[Bb]orn|b\.)(?: (?:as )?{PERSON}[,;]?)?{where} (?:on |in )?{object}(?!{dash}\d)'
    # With no day and no "was", two years in brackets are as often a reign or a term of office.
    - '{subject}(?:,? [JS]r\.)?(?:, (?:\d\w+ )?{ANY})?,? \((?:[^()]*[;,] )?{object}(?:,? (?:in )?{PLACE}(?:, {PLACE}){0,2})?{dash}(?:{PLACE}, ){0,2}{DATE}[^()]{0,40}\)'
  hypotheses: ['{subject} was born on {object}.']
  questions: ['On what date was {subject} born?']
  year_questions: ['In what year was {subject} born?']

place of death:
  property: P20
  names: [death place, died in]
  subject: PERSON
  object: PLACE
  cues: [died, dies, death, killed, passed away, assassinated, murdered, executed]
  gate: ['\b(?:died|assassinated|passed away)\b', 'death in [A-ZÀ-Þ]', '[–—][A-Za-zÀ-ÿ\d ,]{1,24}\d{4},? (?:in )?[A-ZÀ-Þ][A-Za-zÀ-ÿ ,]+\)', '\d{4} ?[–—] ?[A-ZÀ-Þ][A-Za-zÀ-ÿ ]+, ']
  patterns:
    - "{subject}... (?:died|passed away|was assassinated){adverb}(?: (?:of|from) (?:an? )?[a-z]+(?: [a-z]+)?)?{when}(?:,? (?:at (?:the )?age (?:of )?|aged )\\d+,?)?(?: (?:at|in) (?:{PERSON}'s |an? )?(?:home|house|hospital|exile))?{when} (?:in|at) {area}{object}{stop}"
    - "{subject}'s death{when} in {object}{stop}"
    - '{subject} \([^()]*{DATE}[^()]{0,20}{dash}{DATE},? (?:in )?{object}(?:, {PLACE}){0,2}\)'
    - '{subject} \([^()]*{DATE}{dash}{object}(?:, {PLACE}){0,2}, {DATE}\)'
  hypotheses: ['{subject} died in {object}.']
  questions: ['Where did {subject} die?']

date of death:
  property: P570
  names: [death date, died on]
  subject: PERSON
  object: DATE
  cues: [died, dies, death, killed, passed away, assassinated]
  gate: ['\b(?:died|assassinated|passed away)\b', 'death (?:in|on) [A-Za-zÀ-ÿ\d ,]{0,14}\d{4}', *life]
  patterns:
    - "{subject}... (?:died|d\\.|passed away|was assassinated){adverb}(?: (?:of|from) (?:an? )?[a-z]+(?: [a-z]+)?)?(?: there| (?:at|in) (?:{PERSON}'s )?(?:home|office))?{where} (?:on |in |during )?{object}"
    - "{subject}'s (?:[a-z]+ )?death{where} (?:on|in) {object}"
    - '(?:death|assassination) of {role}{subject} (?:on|in) {object}'
    - '{subject}(?:,? [JS]r\.)?(?:, (?:\d\w+ )?{ANY})?,? \((?:[^()]*[;, ])?{DATE}(?:,? (?:in )?{PLACE}(?:, {PLACE}){0,2})?{dash}(?:{PLACE}, ){0,2}{object}[^()]{0,40}\)'
  hypotheses: ['{subject} died on {object}.']
  questions: ['On what date did {subject} die?']
  year_questions: ['In what year did {subject} die?']

country of citizenship:
  property: P27
  names: [nationality, citizenship, citizen of]
  subject: PERSON
  object: [NATIONALITY, COUNTRY]
  several: true
  cues: [citizen, citizenship, nationality, national, born, native, president, king, queen, prime minister]
  gate:
    - '(?:^|[a-z,] )(?:[A-Z][a-z]+[ -])?(?:[A-Z][a-z]+(?:an|ish|ese|li|qi|ni|di)|French|Dutch|Swiss|Greek|Czech|Welsh|Thai|Soviet) (?:[a-z -]{3,30}(?:er|or|ist|an|ct|et|ss|at)\b|(?:President|King|Prime|General|Emperor)\b)'
    - '\b(?:citizen|President|[Kk]ing|Queen|Emperor|Prime Minister|Chancellor|[IV]|(?:King|Queen) [a-z]+) of (?:the )?[A-ZÀ-Þ]'
    - 'U\.?S\.? (?:President|Senator|Representative)'
  patterns:
    - '{subject}... (?:{be} )?(?:an?|the) (?:[a-z]+ ){0,2}(?:{NATIONALITY}(?:-born)? )?{object:NATIONALITY} {describing}(?:{OCCUPATION}|player|leader|figure|officer|citizen|general|figure|personality|model)(?!\w)'
    - '{object:NATIONALITY} (?:{quality} ){0,3}(?:{OCCUPATION}|player|leader|officer|star|minister|president|director|producer|general|dictator|[Kk]ing|[Pp]resident|Prime Minister|General|[Ee]mperor)s?(?: and {OCCUPATION})?,? {subject}{end}'
    - '{object:COUNTRY} (?:President|Senator|Representative) {subject}{end}'
    - '{subject}... (?:{be} |became )?{a}(?:[a-z]+ )?(?:citizen|[Pp]resident|[Kk]ing|[Qq]ueen|[Ee]mperor|[Pp]rime [Mm]inister|Chancellor) of {the}{object:COUNTRY}{stop}'
    - '(?:President|[Kk]ing|[Qq]ueen|Emperor|Prince|Princess|by|of) {subject} of {the}{object:COUNTRY}{stop}'
  hypotheses: ['{subject} is from {object}.']
  questions: ['Which country is {subject} from?']

occupation:
  property: P106
  names: [profession, job]
  subject: PERSON
  object: OCCUPATION
  several: true
  cues: [is a, is an, was a, was an, career, worked, works as, profession, occupation, served, became, former]
  gate: ['(?:\)|[A-Z][^ ]+|\b[Ss]?[Hh]e),? (?:is|was) an? [A-Za-z -]*(?:er|or|ist|ian|ect|oet|ess|man|mat)\b']
  patterns:
    - '{subject}... {be} an? {describing}{objects}{stop}'
  phrases:
    - '{subject}... (?:{be} )?(?:an?|the) {describing}{objects}'
    - '{object} {subject}'
  hypotheses: ['{subject} is a {object}.']
  questions: ['What is the occupation of {subject}?']

religion:
  property: P140
  names: [religion or worldview]
  subject: PERSON
  object: RELIGION
  several: true
  cues: [religion, religious, faith, converted, convert, devout, believer, follower, baptized, baptised, ordained, priest, bishop, worship]
  gate: ['\bconverted to [A-ZÀ-Þ]', '\b(?:devout|practi[cs]ing|raised|raised as an?|committed) [A-ZÀ-Þ]', '\b(?:is|was) an? (?:Roman )?(?:Catholic|Anglican|Buddhist|Hindu|Muslim|Quaker|Sikh|Lutheran|Methodist)']
  patterns:
    - '{subject}... converted(?: from {RELIGION})? to {object}{stop}'
    - '{subject}... (?:{be} )?(?:raised(?: as)?(?: an?)?|an?(?: devout| practi[cs]ing| committed)?) {object}(?: (?:priest|bishop|monk|nun|minister|theologian))?{stop}'
  hypotheses: ['The religion of {subject} is {object}.']
  questions: ['What is the religion of {subject}?']

sport:
  property: P641
  subject: [PERSON, ORGANISATION]
  object: SPORT
  several: true
  cues: [sport, play, plays, played, player, team, club, league, coach, competed, competes, championship, tournament, match, season]
  gate: ['(?:ball|hockey|tennis|soccer|rugby|union|league|cricket|chess|golf|snooker|polo|badminton) (?:player|team|club|coach)']
  patterns:
    - '{subject}... (?:{be} )?an? {describing}{object} (?:player|team|club|coach)\b'
    - '{object} (?:player|team|club|coach) {subject}{end}'
  hypotheses: ['{subject} plays {object}.', '{subject} is about {object}.']
  questions: ['Which sport is {subject} associated with?']

instrument:
  property: P1303
  subject: PERSON
  object: INSTRUMENT
  several: true
  cues: [plays, played, playing, player, instrument, virtuoso, soloist]
  gate: ['\b(?:bassist|cellist|drummer|flautist|guitarist|organist|pianist|saxophonist|trumpeter|violinist)\b']
  patterns:
    - '{subject}... {be} an? {describing}{object}{stop}'
    - '{object} {subject}{end}'
  hypotheses: ['{subject} plays the {object}.']
  questions: ['Which instrument does {subject} play?']
