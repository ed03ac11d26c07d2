educated at:
  property: P69
  noun: alma mater
  names: [alma mater, studied at]
  subject: PERSON
  object: [SCHOOL, ORGANISATION]
  several: true
  cues: [educated, studied, graduated, graduate, attended, alumnus, alumna, degree, student, doctorate, enrolled]
  gate: ['\b(?:[Ee]ducated|studied|studying|graduat(?:ed|ing|e of)|attend(?:ed|ing)|enrolled|alumnus|entered)\b.{0,60}[A-ZÀ-Þ]', '\b(?:degree|doctorate|Ph\.?D\.?|[BM]\.?[AS]c?\.?|MBA|studies|education) .{0,40}(?:from|at) ']
  patterns:
    - '{subject}... (?:[Ee]ducated|stud(?:ied|ying|y)|enrolled|trained)(?: [a-z]+(?:,? (?:and )?[a-z]+){0,2})?(?: (?:under|with) {PERSON})?{when} at {the}{objects}{stop}'
    - '{subject}... (?:graduat(?:ed|ing)(?: [^,;]{1,40}?)?{when} from|(?:{be} )?[Aa]n? (?:graduate|alumnus|alumna) of|(?:{be} )?a student at) {the}{objects}{stop}'
    - '{subject}... (?:attend(?:ed|ing)?|entered|went to) {the}{objects:SCHOOL}{stop}'
    - "{subject}... (?:received|earned|obtained|completed|holds|gained|took|finished|did) [^;]{0,90}?(?:degrees?|doctorate|studies|education|diploma|(?:an?|'s) {ANY})[^;,]{0,40}? (?:from|at) {the}{object:SCHOOL}{stop}"
    - '{subject}... graduated [^;]{1,80} and an? [^;,]{1,25} from {the}{object:SCHOOL}{stop}'
  hypotheses: ['{subject} studied at {object}.']
  questions: ['At which school or university did {subject} study?', 'Where was {subject} educated?']

employer:
  property: P108
  names: [works for, employed by]
  subject: PERSON
  object: [ORGANISATION, SCHOOL]
  several: true
  cues: [worked, works, working, employed, employee, professor, taught, teaches, joined, hired, staff, researcher]
  gate: ['\b(?:work(?:ed|s|ing)|taught|teaches|employed|[Pp]rofessor|lecturer|researcher|scientist|editor|correspondent|reporter|columnist|CEO|faculty|engineer)\b[^.,]{0,50} (?:at|for|by|of) (?:the )?[A-ZÀ-Þ]', '[a-z] (?:[a-z]+ )?(?:[Pp]rofessor|researcher|scientist|editor|reporter|columnist|CEO) [A-ZÀ-Þ]', '(?:[Pp]resident|[Dd]ean|[Rr]ector) of (?:the )?[A-Za-zÀ-ÿ ]{0,30}(?:University|College)']
  patterns:
    - '{subject}... (?:work(?:ed|s|ing)|taught|teaches|teaching|employed)(?: [a-z]+(?: and [a-z]+)?| as (?:an?|the) {describing}[a-z]+)??{when} (?:at|for|by) {the}{objects}{stop}'
    - '{subject}... (?:(?:{be}|became|(?:serve[sd]|appointed) as|appointed) )?{a}{describing}(?:[Pp]rofessor|lecturer|researcher|scientist|editor|correspondent|reporter|columnist|engineer|journalist|presenter|curator|analyst|fellow|instructor)(?: emeritus)?(?: (?:of|in) (?:[a-z]+ ){0,3}?(?:[a-z]+|{ANY}))? (?:at|for) {the}{object}{stop}'
    - '{subject}... (?:(?:{be}|became|serve[sd] as) )?{the}(?:[a-z]+ )?(?:CEO|chief executive(?: officer)?) of {the}{object}{stop}'
    - '{subject}... joined the (?:faculty|staff) (?:of|at) {the}{object}{stop}'
    - '{object:ORGANISATION|SCHOOL} (?:{quality} ){0,2}(?:[Pp]rofessor|researcher|scientist|editor|correspondent|reporter|columnist|engineer|CEO|critic),? {subject}{end}'
    - '{subject}... (?:(?:{be}|became|serve[sd] as) )?{the}(?:[a-z]+ ){0,2}(?:[Pp]resident|[Dd]irector|[Dd]ean|[Cc]hancellor|[Rr]ector) of {role}{object:SCHOOL}{stop}'
  hypotheses: ['{subject} worked for {object}.']
  questions: ['Which organisation did {subject} work for?']

political party:
  property: P102
  names: [member of political party, party]
  subject: PERSON
  object: PARTY
  several: true
  cues: [party, member, politician, candidate, elected, leader, joined, nominee]
  gate: ['\bParty\b', '\b(?:Democrat|Republican|Labour|Conservative|Liberal|Whig)']
  patterns:
    - '{subject}... (?:(?:{be}|became|as) )?(?:[Aa]n? |[Tt]he )?(?:[a-z]+ ){0,2}(?:member|leader|chairman|founder|politician|candidate|president) (?:of|for|from) {role}{object}{end}'
    - '{subject}... (?:join(?:ed|ing)|represent(?:ed|ing|s)|belong(?:ed|s|ing) to|led) {role}{object}{end}'
    - '{subject}... (?:{be}|elected(?: [^,;]{1,60}?)? as|served(?: [^,;]{1,60}?)? as|ran as) (?:an?|the) (?:{nationality} )?{object}(?: (?:politician|member|candidate|nominee)\b|{stop})'
    - '{object}(?: (?:politician|leader|candidate|nominee|member|[Ss]enator|[Gg]overnor|[Pp]resident|Congressman|incumbent|{ANY}))?,? {subject}{end}'
    - '{start}{subject}(?:,| of the| \() ?(?:an? )?{object}{stop}'
    - '{object:PARTY}... (?:led|headed|founded) by {role}{subject}{end}'
  hypotheses: ['{subject} is a member of {object}.']
  questions: ['Which political party did {subject} belong to?']

sports team:
  property: P54
  noun: team
  names: [member of sports team, plays for, team]
  subject: PERSON
  object: [TEAM, ORGANISATION]
  several: true
  cues: [played, plays, playing, player, signed, joined, transferred, drafted, traded, debut, loan]
  gate: ['\b(?:play(?:ed|s|ing)|signed|signing|drafted|traded|transferred|loaned|debut(?:ed)?)\b[^.]{0,60} (?:for|with|by|to) (?:the )?(?:[a-z]+ ){0,3}[A-ZÀ-Þ]', '\b(?:quarterback|pitcher|striker|goalkeeper|midfielder|linebacker|outfielder) [A-ZÀ-Þ]', '\bseasons? with (?:the )?[A-ZÀ-Þ]']
  patterns:
    - '{subject}... play(?:ed|s|ing)(?: [^;,]{1,50}?)?? (?:for|with) (?:{ANY} (?:club|side) )?{role}{objects}{stop}'
    - "{subject}... (?:sign(?:ed|ing)(?: an? [^;,]{0,25}contract)? for|(?:drafted|selected in)(?: [^;,]{1,60}?)?? by|(?:traded|loaned) to|made {PERSON}'s (?:[a-z]+ )?debut for) {role}{object}{stop}"
    - '{subject}... (?:join(?:ed|ing)|signed with|moved to|transferred to) {role}{object:TEAM}{stop}'
    - '{object:ORGANISATION|TEAM} (?:{quality} )?(?:quarterback|pitcher|striker|goalkeeper|midfielder|forward|defender|linebacker|outfielder|player|captain) {subject}{end}'
    - '{subject}... spent [^;,]{0,30}seasons? with {role}{objects}{stop}'
  hypotheses: ['{subject} played for {object}.']
  questions: ['Which team did {subject} play for?']

award received:
  property: P166
  noun: award
  names: [award]
  subject: [PERSON, WORK, BAND]
  object: AWARD
  several: true
  cues: [won, wins, winning, winner, awarded, award, received, recipient, prize, honoured, honored, laureate]
  gate: ['\b(?:Award|Prize|Medal|Order of|Cross|Fellowship|Trophy)']
  patterns:
    - '{subject}... (?:w[io]n(?:s|ning)?|receiv(?:ed|es|ing)|awarded(?: with)?|granted|earn(?:ed|ing)|shared|(?:honou?red|recogni[sz]ed|decorated|presented){when} with|(?:{be} )?(?:an?|the) (?:recipient|winner) of)(?: (?:[a-z]+ ){1,3}awards, including)? {role}(?:{DATE} )?{objects}{end}'
    - '{object}(?:-winning| winner| laureate| recipient) {role}{subject}{end}'
    - '{subject}... (?:{be} )?an? {object}(?:-winning| winner| laureate| recipient)'
    - '{object}... (?:awarded|given|presented) to {role}{subjects}{end}'
  hypotheses: ['{subject} received the {object}.']
  questions: ['Name an award that {subject} received.']

member of:
  property: P463
  noun: ''
  subject: [PERSON, COUNTRY]
  object: [ORGANISATION, BAND]
  several: true
  cues: [member, members, membership, joined, fellow, elected, belongs]
  gate: ['\b(?:[Mm]embers?|[Ff]ellow|guitarist|bassist|drummer|vocalist|singer|frontman|keyboardist|[Bb]and)\b[^.]{0,40}[A-ZÀ-Þ]', '\bjoined (?:the )?[A-ZÀ-Þ]']
  patterns:
    - '{subject}... (?:(?:{be}|became|elected(?: as)?|known as|as) )?(?:[Aa]n? |[Tt]he )?(?:[a-z]+ ){0,2}(?:[Mm]ember|[Ff]ellow) of {role}{objects}{stop}'
    - '{subject}... (?:(?:{be}|became|known as|as) )?{a}{describing}(?:guitarist|bassist|drummer|vocalist|singer|frontman|keyboardist)(?: and [a-z]+)? (?:of|for|in|with) {role}{object}{stop}'
    - "{object}(?:'s)? (?:lead |former )?(?:guitarist|bassist|drummer|vocalist|frontman|keyboardist|members?) {subjects}{end}"
    - '{subjects} of (?:the )?(?:{quality} ){0,3}{object:BAND}{stop}'
    - '{subject}... (?:join(?:ed|ing)|formed) {role}{object:BAND}{stop}'
    - '{object:BAND}... (?:consist(?:s|ed|ing) of|compris(?:es|ed|ing)|composed of|formed{when}{where}{when} by) {role}{subjects}{end}'
  hypotheses: ['{subject} is a member of {object}.']
  questions: ['Which group or organisation is {subject} a member of?']
