# The English that marking needs beside the answer model. docs/scoring.md explains the steps.
# Raise the code version of `scores` after a change here.

# Letters that Unicode does not take apart into a plain letter and an accent.
letters: {ø: o, ł: l, đ: d, ð: d, þ: th, æ: ae, œ: oe, ı: i, ħ: h, ŧ: t, ə: e, ʻ: "", ʼ: ""}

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

# Regular expressions that ignore case. The entries of a list are alternatives. A language pack may add its own.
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
  list_number: ['(?<![^\s:])(?:\(?[1-9a-e]\)|(?:(?<=\n)|(?<=: )|^)[1-9]\.|[2-9]\.(?= (?-i:[A-Z])\w+(?: \w+)?(?:$|,? [3-9]\.)))(?= +\S)']
