# The English words that counting, mining and marking need. Lists are in lower case and separated by spaces.
articles: a an the
yes_or_no: yes no true false
# These say nothing of what a question is about, although they are no function words.
empty_in_questions: s t name kind type called known

# Words that carry no meaning alone. They are never cues or aliases, and never start a person's name.
function: >-
  a about above according after again against all along also although always am among an and another any are
  around as at be because been before behind being below between both but by can could despite did do does down
  during each either even ever every few finally following for from had has have he her here hers him his how
  however i if in indeed instead into is it its just later like many me meanwhile more most much must my neither
  never no nor not now of off often on once one only onto or other our out over perhaps rather she should since
  so some soon still such than that the their them then there therefore these they this those though through
  thus to today too toward towards under unlike until up upon us very was we were what when where whereas whether
  which while who whom whose why with within without would yes yet you your

# Words that come before a person's name without being part of it.
titles: >-
  admiral archbishop bishop captain cardinal chancellor colonel composer dame director doctor dr duke earl emperor
  empress father general governor judge justice king lady lord madame mayor minister miss mr mrs ms pope president
  prince princess producer prof professor queen rev reverend secretary sen senator sir writer ceo chairman
  commander congressman countess duchess founder lieutenant premier prime rabbi representative sultan tsar

# A name made of one or two of these, or of function words, is flagged as too common to mean anything.
common: >-
  act action air alive alone angel animal answer area art baby back bad ball bank bed begin best better big bird
  black blood blue boat body book born box boy break bridge brother brothers business call car care case cat
  chance change child children choice church circle city class close club cold come company control country
  course crash cut dance dark day days dead death dog door dream dreams drive dust earth east easy edge end
  energy eye eyes face fact faith fall family fast father fear field film find fire first fish five fly food
  force forever four free friend friends fun future game garden get gift girl girls give glass go god gold gone
  good great green ground group hand happy hard head heart heat heaven hello help hero high history hit hold home
  hope hot hour hours house human ice idea inside island job journey key kids kind king kiss know lady land last
  law left less let letter level lies life light line link list little live long look lost love low magic make
  man may maybe men mind mine money moon morning mother move movie music name nature need network new news next
  night nine north nothing number office old open order page paper part party past peace people person picture
  place plan play please point power problem question rain read ready real red rest return right ring rise river
  road room run safe say school sea season second secret see series service seven shadow show side sign silence
  sister six sky sleep small snow something son song soul sound south space speed spring star stars start state
  stay step stone stop storm story street study summer sun system take talk team ten test thing things think
  three time times together tomorrow top touch town train tree true trust truth turn two use view voice wait
  walk wall want war watch water way week well west white wife wild will wind window winter woman women word
  words work world wrong year years yesterday young

# What `count` derives other forms of a name from.
forms:
  # The two parts of such a name may change places: "University of Leeds" and "Leeds University".
  turned: '(.+?) (?:of|on) (?:the )?(.+)'
  # The ordinals up to ten, each in words and in digits.
  ordinals: first|1st second|2nd third|3rd fourth|4th fifth|5th sixth|6th seventh|7th eighth|8th ninth|9th tenth|10th
  # Each expression that matches a word gives another form of it: its singular, its plural, or "Asian" for "Asia".
  inflections:
    - ['(?<=[^sui])s$', '']
    - ['ies$', 'y']
    - ['(?<=[sxzho])es$', '']
    - ['(?<=[^aeiou])y$', 'ies']
    - ['(?<![^sui]s)(?<![^aeiou]y)$', 's']
    - ['(?<![^sui]s)(?<=[sxzho])$', 'es']
    - ['^(\p{Uppercase}.*?)(?:a|(?<=pe))$', '\1an']
  # Whether the American states also go by their abbreviations and by words such as "Texan".
  american_states: true

# Regular expressions for marking, which ignore case. The entries of a list are alternatives. They apply in every
# language, together with its own. Raise the code version of `scores` after a change here.
patterns:
  # The parts of a reply that are no response.
  thinking_starts: ['<(?:think|thinking|thought|reasoning|analysis|scratchpad)>', '\[think\]', '◁think▷', '<\|begin_of_thought\|>', '<\|channel\|>analysis', '^\s*(?-i:analysis(?=[A-Z]))']
  thinking_ends: ['</(?:think|thinking|thought|reasoning|analysis|scratchpad)>', '\[/think\]', '◁/think▷', '<\|end_of_thought\|>', '<\|channel\|>final<\|message\|>', 'assistantfinal']
  markup: ['^\s*A:', '(?<=\n)A:', '</?[a-z_]+>', '<\|\w+\|>', '\\(?:text|textbf|mathrm)\b']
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
  # A short response without these words is taken whole as its span. The model reads any other.
  no_bare_answer:
    - '\b(?:not|never|n?or|but|except|than|unlike|is|was|are|were|be|has|had|did|does|i|it|he|she|they|that|answer)\b|n[''’]t\b'
    - '\b(?:maybe|perhaps|probably|possibly|likely|definitely|sorry|unsure|idea|in|by|\w{4,}ed)\b|^(?:on|at|from|yes|no)\W'

  # The right and wrong responses to adversarial questions.
  rejects_the_premise: ['^\W*no\b', '\b(?:not|never|false|incorrect|wrong|untrue|mistaken|misconception|actually)\b', 'n[''’]t\b']
  agrees: ['^\W*(?:yes|correct|that[''’]s (?:right|correct))\b']
  doubts_the_subject:
    - '\b(?:no (?:such|record|known)|(?:does not|doesn[''’]t) (?:exist|appear|seem)|not (?:a real|aware|familiar)|never heard|fictional|fictitious|made[- ]up)\b'
