author:
  property: P50
  names: [written by, writer]
  subject: WORK
  object: PERSON
  several: true
  cues: [author, authors, authored, wrote, written, writes, writer, novel, novelist, book, story, poem, play, published]
  gate: ['\b(?:wrote|written by|author of)\b', '[''’]s (?:\d{4} )?(?:novel|novella|book|play|poem|essay|treatise|memoir|autobiography|tragedy|comedy|short story)\b', '\b(?:novel|novella|book|play|poem) by\b']
  patterns:
    - '{who} was written{when} by {role}{object}{end}'
    - '{who}(?:,| is) an? {describing}{work} (?:written )?by (?:{ANY} )?{role}{object}{end}'
    - '{object}[''’]s (?:{DATE} )?{work},? {subject}'
    - '{start}{object}{aside} wrote (?:the|his|her) {work},? {subject}'
    - '{start}{object}{aside} wrote {subject}(?: in {DATE}|\.$| while| during| after)'
    - '{object}(?:,| {be}) (?:the )?author of (?:the {work},? )?{subject}'
  phrases: ['{subject},? by {object}', '{object}[''’]s {subject}', '{object}{aside} wrote {subject}']
  hypotheses: ['{subject} was written by {object}.']
  questions: ['Who wrote {subject}?', 'Who is the author of {subject}?']

director:
  property: P57
  names: [directed by]
  subject: WORK
  object: PERSON
  several: true
  cues: [directed, director, directors, directs, directing, directorial, direction, filmmaker, helmed, film by]
  gate: ['\bdirected\b']
  patterns:
    - '{who}(?: was|,)? (?:(?:written|produced) and )?directed by {object}{end}'
    - '{who}(?:,| is) an? {describing}film,? (?:(?:written|produced) and )?directed by {object}{end}'
    - '{start}{object}{aside}{adverb} directed (?:the (?:{DATE} )?(?:film|movie) )?{subject}{stop}'
  hypotheses: ['{subject} was directed by {object}.']
  questions: ['Who directed {subject}?']

composer:
  property: P86
  names: [composed by, music by]
  subject: WORK
  object: PERSON
  several: true
  cues: [composed, composer, composers, composition, music, score, scored, soundtrack, opera, song, wrote, written]
  gate: ['\bcomposed\b', '\b(?:opera|operetta|ballet|oratorio|symphony|suite|cantata)\b']
  patterns:
    - '{who}(?: was|,) composed{when} by {object}{end}'
    - '{who}(?:,| is) an? {describing}{music} (?:in [a-z]+ acts? )?(?:composed )?by {object}{end}'
    - '{object}[''’]s (?:{DATE} )?{music},? {subject}'
    - '{start}{object}{aside} composed (?:the {music} )?{subject}{stop}'
  hypotheses: ['{object} composed the music of {subject}.']
  questions: ['Who composed {subject}?']

producer:
  property: P162
  names: [produced by]
  subject: WORK
  object: PERSON
  several: true
  cues: [produced, producer, producers, produces, producing, production]
  phrases: ['{subject}{aside}(?: was|,)? produced by {object}', '{object}{aside} produced {subject}']
  hypotheses: ['{subject} was produced by {object}.']
  questions: ['Who was the producer of {subject}?']

screenwriter:
  property: P58
  subject: WORK
  object: PERSON
  several: true
  cues: [screenplay, screenwriter, script, scripted, written, wrote, writer, writers, penned, adapted, teleplay]
  hypotheses: ['{subject} was written by {object}.']
  questions: ['Who was the screenwriter of {subject}?']

genre:
  property: P136
  subject: ANY
  object: TERM
  several: true
  cues: [genre, style, band, album, song, music, film, movie, novel, series, game, singer]
  hypotheses: ['The genre of {subject} is {object}.', '{subject} is {object}.']
  questions: ['What genre is {subject}?']
