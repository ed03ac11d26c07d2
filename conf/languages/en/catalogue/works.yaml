author:
  property: P50
  names: [written by, writer]
  subject: [BOOK, WORK]
  object: PERSON
  several: true
  cues: [author, authors, authored, wrote, written, writes, writer, novel, novelist, book, story, poem, play, published]
  gate: ['\b(?:wrote|[Ww]ritten|authored|author of|published)\b[^.]{0,40}[A-ZÀ-Þ]', '\b(?:novel|novella|book|play|poem|essay|treatise|memoir|autobiography|tragedy|story)(?:,? ["“]?[A-ZÀ-Þ]| by )']
  patterns:
    - '{subject}... (?:[Ww]ritten|authored){by} {role}{objects}{end}'
    - '{subject:BOOK}... (?:{be} )?(?:an?|the) {describing}{work}(?: [^,;]{1,30}?)?? by {role}{objects}{end}'
    - '{subject:BOOK},? by {role}{objects}{end}'
    - "{object}'s {describing}{work},? {subject:BOOK}"
    - '{object}... (?:wrote|authored|published) {role}(?:{DATE} )?(?:{work}s?,? )?{subjects:BOOK}'
    - '{object}... (?:wrote|authored) {subject}(?: in {DATE}|\.?$| while| during| after)'
    - '{object}... (?:{be} |known as )?{the}(?:co-)?author of {role}(?:, )?{subjects}{end}'
  phrases: ['{subject},? by {role}{object}', "{object}'s {subject}", '{object}... wrote {subject}']
  hypotheses: ['{subject} was written by {object}.']
  questions: ['Who wrote {subject}?', 'Who is the author of {subject}?']

director:
  property: P57
  names: [directed by]
  subject: [FILM, WORK]
  object: PERSON
  several: true
  cues: [directed, director, directors, directs, directing, directorial, direction, filmmaker, helmed, film by]
  gate: ['\b[Dd]irect(?:ed|ing|orial)\b[^.]{0,60}[A-ZÀ-Þ]', '[''’]s [A-Za-zÀ-ÿ\d -]{0,20}(?:film|movie),? ["“]?[A-ZÀ-Þ]']
  patterns:
    - '{subject}... [Dd]irected{by} {role}{objects}{end}'
    - '{object}... (?:directed|directing)(?: and [a-z]+ed)? {role}(?:{DATE} {role})?{subjects}{stop}'
    - "{object}'s (?:[a-z]+ )?directorial (?:debut|venture|effort),? {subject}"
    - "{object}'s {describing}(?:film|movie),? {subject:FILM}"
  hypotheses: ['{subject} was directed by {object}.']
  questions: ['Who directed {subject}?']

screenwriter:
  property: P58
  subject: [FILM, WORK]
  object: PERSON
  several: true
  cues: [screenplay, screenwriter, script, scripted, written, wrote, writer, writers, penned, adapted, teleplay]
  gate: ['\b(?:screenplay|script(?:ed)?|teleplay|[Ww]ritten|adapted)\b[^.]{0,40}[A-ZÀ-Þ]']
  patterns:
    - '{subject:FILM}... (?:[Ww]ritten|scripted|adapted(?: (?:for|to) (?:the )?screen)?){by} {role}{objects}{end}'
    - '{subject}[^;]{0,150} (?:from|with) a (?:screenplay|script)(?: (?:co-)?written)? by {role}{objects}{end}'
    - '{object}... wrote the (?:screenplay|script) (?:for|of) {role}(?:{DATE} {role})?{subjects}{stop}'
  hypotheses: ['{subject} was written by {object}.']
  questions: ['Who was the screenwriter of {subject}?']

composer:
  property: P86
  names: [composed by, music by]
  subject: [MUSIC, FILM, WORK]
  object: PERSON
  several: true
  cues: [composed, composer, composers, composition, music, score, scored, soundtrack, opera, song, wrote, written]
  gate: ['\b(?:[Cc]omposed|music by|score by|[Ww]ritten|co-wrote)\b[^.]{0,40}[A-ZÀ-Þ]', '\b(?:opera|operetta|ballet|oratorio|symphony|cantata)\b']
  patterns:
    - '{subject}... [Cc]omposed{by} {role}{objects}{end}'
    - '{subject:MUSIC}... [Ww]ritten{by} {role}{objects}{end}'
    - '{subject}... (?:{be} )?an? {describing}{music}(?: in [a-z]+ acts?)? by {role}{object}{end}'
    - '{subject}[^;]{0,150} (?:with|and|features) (?:an? |original )?(?:music|score)(?: composed)? by {role}{objects}{end}'
    - "{object}'s {describing}{music},? {subject}"
    - '{object}... (?:composed|wrote(?= the (?:music|score|song))) (?:the (?:music|score|soundtrack) (?:for|of|to) )?{role}{subjects}{stop}'
  hypotheses: ['{object} composed the music of {subject}.']
  questions: ['Who composed {subject}?']

producer:
  property: P162
  names: [produced by]
  subject: [FILM, MUSIC, WORK]
  object: PERSON
  several: true
  cues: [produced, producer, producers, produces, producing, production]
  gate: ['\b[Pp]roduced\b[^.]{0,40}[A-ZÀ-Þ]']
  patterns:
    - '{subject}... [Pp]roduced{by} {role}{objects}{end}'
    - '{object}... produced(?: and [a-z]+ed)? {role}(?:{DATE} {role})?{subjects:FILM|MUSIC}{stop}'
  phrases: ['{object}... produced {subject}']
  hypotheses: ['{subject} was produced by {object}.']
  questions: ['Who was the producer of {subject}?']

performer:
  property: P175
  names: [performed by, singer, artist]
  subject: MUSIC
  object: [PERSON, BAND, ORGANISATION]
  several: true
  cues: [song, single, album, recorded, performed, sung, sang, released, singer, band]
  gate: ['\b(?:song|single|album|EP|mixtape|hit|track)s?\b(?:,? ["“]?[A-ZÀ-Þ]|[^.]{0,40} (?:by|from|of) )', '\b(?:recorded|performed|sung|sang|covered)\b[^.]{0,40}[A-ZÀ-Þ]']
  patterns:
    - '{subject}... (?:{be} )?(?:an?|the) {describing}{record}(?: (?:recorded|performed|released))? (?:by|from|of) {role}{objects}{end}'
    - '{subject:MUSIC|WORK}... (?:recorded|performed|sung|covered){by} {role}{objects}{end}'
    - '{subject},? by {role}{object}{end}'
    - "{object}(?:'s|') {describing}{record}s?,? {subjects}"
    - "{object}... (?:released|recorded|performed|sang) (?:their |{ANY}'s |the |an? )?{describing}(?:{record}s?,? )?{subjects}"
  hypotheses: ['{subject} is performed by {object}.']
  questions: ['Who performed {subject}?']

cast member:
  property: P161
  names: [starring, cast]
  subject: [FILM, WORK]
  object: PERSON
  several: true
  cues: [starring, stars, starred, cast, role, actor, actress, played, appeared, featuring]
  gate: ['\b(?:[Ss]tarring|stars|starred|roles?|appeared in|cast)\b[^.]{0,50}[A-ZÀ-Þ]']
  patterns:
    - '{subject}... (?:[Ss]tarring|stars|starred) {role}{objects}{end}'
    - '{subject:FILM}... (?:features|featuring|featured) {role}{objects}{end}'
    - "{object}... (?:starr(?:ed|ing)|stars|appear(?:ed|ing)|acted|known for {PERSON}'s (?:[a-z]+ )?roles?|played(?: the role of)? {ANY})(?: (?:as|alongside|opposite|with) {role}{ANY})? in {role}(?:{DATE} {role})?{subjects}{stop}"
    - "{object}'s (?:[a-z]+ ){0,2}(?:roles?|performances?|acting debut|film debut)(?: as {ANY})? in {role}(?:{DATE} {role})?{subjects}{stop}"
    - '{subject}... (?:[Ss]tarring|stars|starred) {PERSON} as {role}{ANY},? (?:and )?{object} as '
  hypotheses: ['{object} acted in {subject}.']
  questions: ['Name an actor in {subject}.']

publication date:
  property: P577
  names: [release date, published in, released in]
  subject: WORK
  object: DATE
  cues: [released, release, published, publication, premiered, debuted, issued]
  gate: ['\b(?:[Rr]eleased|[Pp]ublished|premiered|aired)\b', '[a-z]["”]? \((?:19|20|18)\d\d\)', '\d{4} [A-Za-zÀ-ÿ -]{0,40}(?:film|movie|novel|book|album|song|single|game|play|documentary|hit)\b']
  patterns:
    - '{subject}... (?:[Rr]eleased|[Pp]ublished|premiered)(?: (?:as an? [a-z]+|worldwide|(?:by|on|through|in|for) {role}{ANY},?)){0,3}{adverb} (?:in|on) {object}'
    - '{subject}... (?:{be} )?an? {object} {describing}(?:{film}|{work}|{record}|game)\b'
    - '{subject:FILM|BOOK|MUSIC|SOFTWARE|WORK} \({object}\)'
    - "(?:the|'s|their|an?) {object} {describing}(?:{film}|{work}|{record}|game),? {subject}"
    - '(?:released|published) [^;.]{0,40}?{subject:FILM|BOOK|MUSIC|SOFTWARE},? (?:in|on) {object}'
    - '^(?:In|On) {object},? [^,;]{1,40} (?:released|published) [^;.]{0,40}?{subject:FILM|BOOK|MUSIC|SOFTWARE}'
  hypotheses: ['{subject} came out in {object}.']
  questions: ['On what date did {subject} come out?']
  year_questions: ['In what year did {subject} come out?']

developer:
  property: P178
  names: [developed by]
  subject: [SOFTWARE, WORK]
  object: ORGANISATION
  several: true
  cues: [developed, developer, developers, develops, development, created, made]
  gate: ['\b[Dd]evelop(?:ed|er)\b[^.]{0,40}[A-ZÀ-Þ]', '\b(?:game|software|operating system|browser|console) (?:by|from) ']
  patterns:
    - '{subject}... [Dd]eveloped{by} {role}{objects}{end}'
    - '{subject:SOFTWARE}... (?:{be} an? {describing}[a-z]+ (?:by|from)|(?:created|made|produced|designed){by}) {role}{object}{end}'
    - '{object}... (?:developed|(?:{be} )?the developers? of) {role}{subjects:SOFTWARE}{stop}'
    - "{object}'s {describing}(?:game|software|operating system|browser|console),? {subject:SOFTWARE}"
  hypotheses: ['{subject} was developed by {object}.']
  questions: ['Which company developed {subject}?']

record label:
  property: P264
  subject: [MUSIC, BAND, PERSON]
  object: ORGANISATION
  several: true
  cues: [label, records, signed, released]
  gate: ['\bRecords\b']
  patterns:
    - '{subject:MUSIC}... [Rr]eleased{when} (?:on|through|by|via) {the}{object}{stop}'
  hypotheses: ['{subject} was released on the label {object}.']
  questions: ['Which record label released {subject}?']

genre:
  property: P136
  subject: [WORK, BAND]
  object: GENRE
  several: true
  cues: [genre, style, band, album, song, music, film, movie, novel, series, game, singer]
  gate: ['\b(?:is|was|are|were) an? [A-Za-zÀ-ÿ\d -]{3,50} (?:film|movie|novel|band|series|album)\b']
  patterns:
    - '{subject}... {be} an? {describing}{object} (?:{GENRE} ){0,2}(?:film|movie|novel|band|television series|album)\b'
  hypotheses: ['The genre of {subject} is {object}.', '{subject} is {object}.']
  questions: ['What genre is {subject}?']
