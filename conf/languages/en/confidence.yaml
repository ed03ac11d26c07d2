# How a stated confidence is read in English. Raise the code version of `scores` after a change here.

# The probability that a word of confidence stands for. The longest phrase that fits is taken.
words: {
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

# Regular expressions that ignore case, and are matched after number words have become digits. The entries of a list
# are alternatives.
patterns:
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
