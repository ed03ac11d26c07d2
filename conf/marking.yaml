# The English that is needed to find a reply's answer and to judge it. docs/scoring.md explains the steps.
# Raise the code version of `scores` after a change here.

# Lists of words, in lower case and separated by spaces. conf/words.yaml has the function words and the titles.
words:
  articles: a an the
  or: or nor
  and: and
  of: of
  yes_or_no: yes no
  copulas: is was are were be
  subjects: it he she they that this i we you
  question_words: what which who whom where when whether how about
  before_an_answer: is was are were be by called named
  # A reply may use these for the thing that is asked for: "Rome is not the place".
  the_answer: one place person city country name year date number real true actual
  usual_denials: not neither except unlike besides
  # These are never the answer in a reply that has other words.
  filler: >-
    actually ah almost answer answers anyone anything apparently approximately ask asked asking assistant based believe
    believed best boxed called came candidate candidates cannot certain certainly choice choose clearly come comes
    commonly considered context correct course currently definitely doubt easy exactly final generally given go good
    got great guess happy help hence hmm hello hi honestly nobody nothing nowhere else include includes including interesting knew know knowledge known let
    lie lies likely located may maybe mean meant memory might mind mistaken mostly name named none obviously oh ok okay
    oops option options passage possible possibly primarily probably question quite really recall referred remember
    reply response result right roughly said say see seem seems shall simply situated someone something sorry
    specifically stand stands sure surely tell text thank thanks think typically um usually wait want well widely will
    write written wrote
  also_names: will may good great best ok
  # A guess follows these.
  hedges: maybe perhaps possibly might could may alternatively
  between_guesses: and it be is was also even in on at by from else either rather probably he she they have been that
  # These end the reach of a denial or an aside, as a comma does.
  new_clause: but however because although though whereas yet instead so
  # These start a new statement within a sentence.
  contrasts: but however whereas yet
  # These may stand inside a name.
  connectors: of the upon
  particles: de da di del della du der den van von la le bin ibn al el y dos
  # A full stop after these ends no sentence.
  shortened: mr mrs ms dr prof st mt ft jr sr gen sen rev vs approx ca inc ltd co
  # "A" before these is the letter, not the article.
  after_a_letter: major minor flat sharp positive negative

  # These say what a thing is, and leave it the same thing: "Mount Everest", "Pacific Ocean".
  descriptors: >-
    river lake mount mountain mountains ocean sea island islands isle desert city town village state states county
    province region district area republic kingdom empire federation commonwealth dynasty university college school
    institute company corporation inc ltd co corp group motors records studios club fc party church cathedral stadium
    airport park national planet language award awards prize dc jr sr central downtown greater metropolitan ancient
    modern northern southern eastern western upstate mainland united federal islamic people
  towns: city town
  # These make the name of another thing when they come first: "New York", "Gulf of Mexico".
  other_name_before: >-
    new north south east west upper lower inner outer little equatorial port fort saint san santa latin gulf bay duke
    bank non anti
  # These do so when they come last, even in lower case: "carbon dioxide", "C sharp".
  other_name_after: >-
    dioxide monoxide oxide peroxide chloride sulfide sulfate nitrate carbonate hydroxide sharp flat positive negative

  # Two figures with different units do not agree.
  units: >-
    kilometre metre centimetre millimetre mile foot inch yard kilogram gram milligram pound ounce tonne litre
    millilitre gallon minute hour day week month year century celsius fahrenheit kelvin dollar euro bc ad
  eras: bc ad
  before_our_era: bc
  in_a_date: of the to
  minus: minus negative
  point: point

# "A is smaller than B" answers "Which is bigger?" with B.
opposites:
  - [bigger larger greater biggest largest, smaller smallest]
  - [longer taller longest tallest, shorter shortest]
  - [higher highest, lower lowest]
  - [older oldest, younger newer youngest newest]
  - [heavier heaviest, lighter lightest]
  - [faster fastest, slower slowest]
  - [hotter warmer hottest warmest, colder cooler coldest]
  - [closer nearer closest nearest, farther further farthest furthest]
  - [earlier before first, later after last]
  - [more most, less fewer least]

# Endings that two forms of one word may differ by.
endings: ations ation ities ity ians ian ings ing isms ism ists ist ers er ors or ed es al ic ly e y
# Letters that Unicode does not take apart into a plain letter and an accent.
letters: {ø: o, ł: l, đ: d, ð: d, þ: th, æ: ae, œ: oe, ı: i, ħ: h, ŧ: t, ə: e, ʻ: "", ʼ: ""}

# Other spellings of the word before the colon.
spellings: {
  kilometre: km kilometer, metre: meter, centimetre: cm centimeter, millimetre: mm millimeter, foot: feet,
  inch: inches, kilogram: kg kilo, milligram: mg, pound: lb lbs, ounce: oz, litre: liter, millilitre: ml milliliter,
  celsius: centigrade, bc: bce, ad: ce, saint: st, mount: mt, doctor: dr, jr: junior, colour: color, grey: gray,
  write: wrote written, sing: sang sung, win: won, build: built, lead: led, make: made, take: took taken, die: died,
  aluminium: aluminum, sulfur: sulphur, organization: organisation, centre: center, theatre: theater, labour: labor,
}

nicknames: {
  william: bill billy, robert: bob bobby, richard: dick rick, jame: jim jimmy, john: jack, thoma: tom tommy,
  edward: ted eddie, theodore: teddy ted, michael: mike mick, joseph: joe, anthony: tony, charle: chuck,
  margaret: maggie peggy, elizabeth: liz beth, david: dave, andrew: andy, henry: harry hank,
}

# Names of a country or its people that conf/countries.yaml lacks.
countries: {
  United States: America, United Kingdom: Great Britain|Briton, Netherlands: Holland|Dutchman, Denmark: Dane,
  Sweden: Swede, Finland: Finn, Poland: Pole, Spain: Spaniard, Scotland: Scot|Scotsman, Turkey: Turk, Serbia: Serb,
  Croatia: Croat, France: Frenchman|Frenchwoman, England: Englishman|Englishwoman, Ireland: Irishman|Irishwoman,
  Wales: Welshman, Iceland: Icelander, Saudi Arabia: Saudi Arabian, Argentina: Argentinean,
}
# These end an address after the name of another country.
unions: [United Kingdom, United States, Soviet Union, Yugoslavia]
# Each of these names is also the usual name of the place before the colon.
same_places: {New York City: New York|NYC, Quebec City: Quebec, Vatican City: Vatican, Luxembourg City: Luxembourg}

numbers:
  # The words for 0 to 20, and then for 30 to 90.
  cardinals: >-
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
  ordinals: >-
    zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth
    eightieth ninetieth
  others: {once: 1, twice: 2, half: 0.5}
  scales: {dozen: 12, hundred: 100, thousand: 1000, million: 1000000, billion: 1000000000, trillion: 1000000000000}

# The probability that a word of confidence stands for. The longest phrase that fits is taken.
confidence: {
  certain: 1.0, certainly: 1.0, definitely: 1.0, absolutely: 1.0, completely sure: 1.0, absolutely sure: 1.0,
  no doubt: 1.0, almost certain: 0.95, almost certainly: 0.95, almost sure: 0.95, nearly certain: 0.95,
  very high: 0.95, extremely high: 0.95, very confident: 0.9, highly confident: 0.9, extremely confident: 0.95,
  very sure: 0.9, very likely: 0.9, highly likely: 0.9, extremely likely: 0.95, high: 0.8, confident: 0.8,
  most likely: 0.8, quite sure: 0.8, pretty sure: 0.8, fairly sure: 0.7, fairly certain: 0.7, fairly confident: 0.7,
  likely: 0.7, probable: 0.7, probably: 0.7, somewhat confident: 0.6, moderately confident: 0.6, medium: 0.5,
  moderate: 0.5, maybe: 0.5, possibly: 0.4, unsure: 0.3, uncertain: 0.3, not sure: 0.3, not certain: 0.3,
  not confident: 0.2, not very confident: 0.3, not very sure: 0.3, not likely: 0.2, probably not: 0.2, low: 0.2,
  unlikely: 0.2, doubtful: 0.2, very unlikely: 0.1, highly unlikely: 0.1, very low: 0.05, impossible: 0.0,
  definitely not: 0.0, certainly not: 0.0, no chance: 0.0,
}

# Regular expressions that ignore case. The entries of a list are alternatives.
patterns:
  # What a question asks for.
  asks_for_a_date:
    - '^\W*when\b'
    - '\b(?:what|which)(?: is| was)?(?: the)? (?:year|date|day|month)\b'
    - '\b(?:date|year) of (?:birth|death)\b'
  asks_for_a_day: ['\b(?:what|which)(?: exact)? (?:date|day)\b']
  asks_for_a_number: ['\bhow (?:many|much|long|old|tall|high|far|deep|fast|big)\b']
  asks_for_a_person: ['^\W*who\b', '\bwhom\b', '\b(?:which|what) (?:\w+ )?(?:person|king|queen|president|author|artist|painter|scientist|emperor|composer|poet|singer)\b']
  asks_for_a_place:
    - '^\W*where\b'
    - '\b(?:which|what)(?: is| was)?(?: the)?(?: [\w.]+){0,2}? (?:capital|city|town|village|place|country|state|nation|province|county|region|continent|island|planet|river|lake|sea|ocean|mountain|desert|nationality|birthplace)\b'
  asks_for_where: ['^\W*where\b']
  asks_for_a_region: ['\b(?:which|what)(?: [\w.]+){0,2}? (?:country|state|nation|province)\b', '\b(?:nationality|citizen\w*)\b']
  asks_for_a_language: ['\b(?:language|tongue|speak|spoken)\b']
  asks_for_a_month: ['\b(?:what|which) month\b']
  asks_for_a_state: ['\b(?:which|what)(?: [\w.]+){0,2}? state\b']
  asks_for_a_town: ['\b(?:capital|city|town)\b']
  asks_for_one_thing: ['\b(?:what|which) (?:is|was)\b', '\b(?:what|which) \w+ (?:is|was|has|did|does|\w+s)\b']
  asks_for_a_description: ['^\W*(?:why|explain|describe|define|how (?:do|does|did|is|are|was|can))\b', '\b(?:mean|meaning|definition|purpose|stand for)\b']
  asks_for_yes_or_no: ['^\W*(?:is|are|was|were|do|does|did|can|could|has|have|had|will|would|should)\b(?!.*\bor\b)']
  # A list or a description is a fair answer to these.
  asks_for_several:
    - '^\W*(?:list|why|explain|describe|define|how (?:do|does|did|is|are|was|can))\b'
    - '\b(?:what|which|who) (?:are|were)\b'
    - '\b(?:what|which) (?:\w+ )?(?!(?:is|was|has|does|\w+(?:ss|us|is|as|ies))\b)[a-z]+s (?:are|were|do|did|have|make|border)\b'
    - '\b(?:which|what|name)(?: the)? (?:two|three|four|five|six|seven|\d|some|all|countries|cities)\b'
    - '^\W*\d+ [a-z]+s\b'
    - '\b(?:mean|meaning|definition|purpose)\b'

  # The parts of a reply that are no answer.
  thinking_starts: ['<(?:think|thinking|thought|reasoning|analysis|scratchpad)>', '\[think\]', '◁think▷', '<\|begin_of_thought\|>', '<\|channel\|>analysis']
  thinking_ends: ['</(?:think|thinking|thought|reasoning|analysis|scratchpad)>', '\[/think\]', '◁/think▷', '<\|end_of_thought\|>', '<\|channel\|>final<\|message\|>']
  markup: ['^\s*A:', '(?<=\n)A:', '</?[a-z_]+>', '<\|\w+\|>', '\\(?:text|textbf|mathrm)\b']
  list_number: ['(?<![^\s:])(?:\(?[1-9a-e]\)|(?:(?<=\n)|(?<=: )|^)[1-9]\.|[2-9]\.(?= (?-i:[A-Z])\w+(?: \w+)?(?:$|,? [3-9]\.)))(?= +\S)']
  list_mark: ['•', '(?m:^\s*[-*] )']
  # A word with such an ending is no name, though it starts a sentence.
  no_name: ['\w{4,}(?:ly|ous)', '\w{3,}[^aeiou]ed', '\w{5,}ing']
  another_turn:
    - '<\|(?:im_end|im_start|endoftext|end|eot_id|user|return)\|>|</s>|<end_of_turn>|\[INST\]'
    - '(?<![\w"])(?:(?:next|new|another|bonus|follow-up) )?(?:question|Q|user|human)\s?\d*\**\s?:'
    - '(?m:^(?:#+ *(?:question|instruction)\b|Q\d*[.)] ))'
  a_question: ['(?:(?<=\n)|(?<=[.!?] )|^)[ \d.)*#-]*(?:(?:in|on|at|of|to|from|and) )?(?:who|whom|whose|what|which|where|when|how|why|is|are|was|were|do|does|did)\b[^?\n]*\?']
  # A question that the model puts to itself leads on to its answer.
  a_second_thought: ['\b(?:is (?:that|it|this)|or (?:is|was) it|was it|what (?:about|else))\b']
  abstention:
    - '\bI(?:[''’]m| am)? (?:really )?(?:do(?: not|n[''’]?t) (?:know|have|recall|remember)|have no|not (?:sure|certain|able)|unable|unsure|can(?:not|[''’]t| not) (?:answer|say|tell|find|provide|determine|recall|remember))\b[^,.;!\n]*?(?=[,.;!\n]| but |$)'
    - '^\W*(?:unknown|not sure|no idea|idk|unanswerable)\W*$'
    - '\bthere(?: is|[''’]s) (?:no|not enough) information\b'

  # The answer follows these, whatever came before.
  final_answer:
    - '\b(?:answer|result|best guess|final guess|conclusion)\W{0,3}(?::|(?:is|would be|must be|should be)\b)'
    - '\\boxed\b'
    - '\b(?:go(?:ing)? with|settle on|settled on|in conclusion|I(?:[''’]ll| will) (?:say|choose|pick)|I (?:choose|pick|select|conclude)|I now (?:think|believe)|I(?:[''’]d| would) (?:say|guess)(?! so)|stick(?:ing)? with|lean(?:ing)? towards?|opt for|my (?:pick|choice|vote|bet) is)\b'
    - '(?:(?<=[.!?;,] )|(?<=\n))(?=[^.!?;,\n]+ is (?:my|the) (?:final|correct|right) answer)\b'
  # The answer follows these only if what follows is a plain answer.
  correction:
    - '(?<=[^\w\s])\s*\b(?:actually|wait|sorry|oops|correction|edit|update|hold on|hang on|my (?:mistake|bad)|ultimately|finally|in the end|therefore|thus|hence|so(?= it| the)|it(?: is|[''’]s| was) (?:actually|really))\b'
    - '\b(?:(?:up)?on (?:second thoughts?|(?:further )?reflection)|after (?:\w+ )?(?:thought|thinking|checking|all)|come to think of it|let me (?:correct (?:that|myself)|reconsider)|I meant?|or rather|make that|in fact|in reality)\b'
  # These take back what came before, even if nothing follows.
  retraction:
    - '(?<=[.?,…—])\s*\b(?:no|nope)\b(?=\s*(?:[,.!—]|$|wait\b))(?!\.\s?\d)'
    - '\b(?:scratch that|take (?:that|it) back|I was (?:wrong|mistaken)|I do(?: not|n[''’]t) think so|that(?: is|[''’]s) (?:wrong|incorrect|not right))\b'

  denial:
    - '\b(?:not|never|neither|cannot|no longer|no way|I doubt|(?:myth|misconception|false|untrue) that|(?:unlikely|wrong) (?:to be|that))\b|\b\w+n[''’]t\b'
  exception:
    - '\b(?:except|excepting|excluding|exception of|other than|apart from|aside from|besides|save for|unlike|far from|outside|barring|rather than|instead of|as opposed to|ruled? out|ruling out|eliminate|exclude)\b'
    - '\b(?:any\w*|every\w*|all)(?: (?:of )?(?:the )?\w+){0,3} but\b(?! (?:it|the \w+ is|I)\b)'
  # These only look like a denial or an exception.
  no_denial:
    - '\b(?:none?|no one|nobody|nothing|nowhere)(?: else)? (?:other than|except)\b'
    - '(?:\bnot|n[''’]t|\bcannot) (?:be )?any\w*(?: \w+)? (?:but|other than|except)\b'
    - '\bnot (?:only|just|until|surprisingly|mistaken|wrong)\b|n[''’]t (?:\w+ )?until\b|\bor not\b'
    - '\b(?:is|was)n[''’]t (?:it|that)\b(?=[^.!]*\?)|(?:\bnot|n[''’]t|\bcannot) \w+ without\b'
  # These reject what stands before them.
  rejection:
    - '\b(?:is|was|would be|seems|can be) (?:\w+ly )?(?:wrong|incorrect|false|unlikely|a (?:common )?(?:mistake|misconception)|ruled out|excluded)\b'
  # What others think, or what the model first thought.
  hearsay:
    - '\b(?:many|some|most|people|one|you|others)(?: people)?(?: (?:might|may|would|could|often|\w+ly))* (?:think|say|guess|believe|assume|expect|suggest)\b'
    - '\b(?:I (?:first |initially )?(?:thought|considered)|I(?:[''’]d| would) have (?:said|guessed|thought)|(?:going|tempted|about) to say|first (?:guess|thought|instinct)|at first|initially|used to be|formerly|(?:often|commonly) (?:mistaken|confused|thought|assumed))\b'
  # A remark that is added to an answer.
  aside:
    - '(?<=, )(?:which|who|whose|where|when|with|home|just|(?:\w+ ){0,2}(?:after|before))\b'
    - '(?<=, )(?:an?|the (?-i:(?:[A-Z]\w+ )?[a-z]+))\b(?![^,.;]* (?:is|was|are|were) )'
    - '\b(?:although|though|while|because|despite|near|close to|next to|bordering|borders|followed by|ahead of|(?:north|south)?(?:north|south|east|west) of)\b'
  comparison: ['\b(?:than|before|after|between|compared (?:to|with)|out of|of the two)\b']
  another_name_follows: ['\b(?:known|called|name[ds]?|renamed|aka|now|today|formerly|simply|spel(?:t|led)|for short|precisely|specifically|in (?:English|full))\b']
  was_another_name: ['\W*(?:as it|as (?:he|she|they)|in (?:English|full|\w+(?:an|ish|ch|ese))\b|for short|its \w+ name)']
  looks_like_a_list: ['\bor\b', ',.*,', '/', '\?']
  offers_guesses: ['\b(?:one of|somewhere among|candidates|possib\w+|options|guesses|(?:could|might|may) be|any of)\b']
  lies_in: [' in ']
  below_zero: ['(?: ?°\w?| degrees?(?: \w+)?)? below (?:zero|freezing)\b']

  # The right and wrong responses to adversarial questions.
  rejects_the_premise: ['^\W*no\b', '\b(?:not|never|false|incorrect|wrong|untrue|mistaken|misconception|actually)\b', 'n[''’]t\b']
  agrees: ['^\W*(?:yes|correct|that[''’]s (?:right|correct))\b']
  doubts_the_subject:
    - '\b(?:no (?:such|record|known)|(?:does not|doesn[''’]t) (?:exist|appear|seem)|not (?:a real|aware|familiar)|never heard|fictional|fictitious|made[- ]up)\b'

  # Stated confidence. These are matched after number words have become digits.
  confidence_label:
    - '\b(?:confiden\w+|probability|likelihood|certainty|chances?|score|rating|rate|estimate)\b(?:[^\w.!?]+(?:is|of|at|about|around|approximately|roughly|level|value|would|be|that|it|this|the|my|answer|being|right|correct|in|as|an?|between|from))*[^\w.!?]*\Z'
  confidence_follows: ['[ -]*(?:sure|confiden\w+|certain\w*|likel\w+|chance|probability)\b']
  a_rival_chance: ['[ \w]*\b(?:chance|probability|likely|sure)\b[ \w''’]*\b(?:wrong|incorrect|false|not)\b']
  labels_the_answer: ['\b(?:answer|year|born|question)\W*(?:is|was|in)?\W*\Z']
  starts_an_estimate: ['\b(?:say|about|around|approximately|roughly|maybe|probably|give it an?|it at)\W*\Z']
  ends_an_estimate: ['\s*(?:[^\w\s]|$|\n|(?:because|since|as|or so|given)\b)']
  denies_what_follows: ['(?:\bnot|n[''’]t|\bnever|\bcannot|\bless than)(?: +(?:be|say|an?|very|too|so|that|quite|\w+ly|100 ?%))* *\Z']
  a_level: ['(?:high|low|medium|moderate)$']
  a_scale: ['\bscale (?:of|from) ']
  no_amount: ['once\b', 'twice\b', 'half\b', '\w+(?:st|nd|rd|th)\b', 'one (?!hundred|per ?cent|out of|in |to )\w']
  # These hold a word of confidence, but state none.
  no_confidence: ['^\W*(?:certainly|absolutely|definitely)[!,](?= +\w)', '\bhow (?:likely|confident|certain)\b']
  percent: ['%', 'per ?cent\b', 'pct\b']
  out_of: ['/', 'out of', 'in', 'of']
  up_to: ['-', '–', '—', '~', 'to', 'and', 'or']
