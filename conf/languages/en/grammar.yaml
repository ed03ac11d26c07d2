# Pieces that relation patterns share, written {name}. In the text that they match, each entity is one
# character, "his" and "its" are that character and "'s", and brackets are tried both with and without.

# Words
the: '(?:[Tt]he )?'
a: '(?:(?:an?|the) )?'
be: '(?:is|was|are|were)'
auxiliary: '(?:is|was|are|were|has|had|have)'
adverbs: '(?:[a-z]{2,}ly|later|first|also|then|now|still|soon|again|best|once|last|next|afterwards|himself|herself)'
adverb: '(?: {adverbs}){0,2}'
preposition: '(?:[Oo]f|[Ii]n|to|by|[Aa]t|[Oo]n|for|[Ff]rom|with|near|about|under|between|against|like|than|into)'
irregular: >-
  (?:won|wrote|became|began|went|took|made|led|left|grew|met|ran|held|taught|sang|built|spent|got|gave|came|fell|rose|did|said|wed|drew|sold|bought)
verb: '(?:(?:co-)?[a-z]{2,}(?:ed|s)|{irregular})'
dash: ' ?[–—-] ?'
nationality: '(?:{NATIONALITY}(?:-born|-{NATIONALITY}|-based)?)'

# Noun phrases
quality: >-
  (?:(?!(?:{preposition}|{auxiliary}|{irregular}|and|or|that|which|who|as|an?|the|after|before|when|while|stars|features|[a-z]{3,}ing|(?!acclaimed|renowned|noted|famed|retired|animated)[a-z]{3,}ed)\b)[\w/&-]+\.?|{nationality}|{PLACE}-based)
# What may come before a name: "the American singer and poet".
role: "(?:(?:an?|the|{PERSON}'s) )?(?:{quality}(?:,| and)? (?={quality})|{quality} ){0,5}"
# What may come before a noun: "a 1993 Japanese animated".
describing: >-
  (?:(?!(?:{preposition}|{auxiliary}|that|which|who|whose|as|based|located|written|known|born)\b)(?:[\w/&-]+(?:'s)?|{ANY}(?:-[a-z]+)?|{DATE}|{nationality}),? ){0,9}?
list: '<item>(?:(?:,? and|,| &) {role}<item>){0,12}'
area: '(?:the )?(?:(?:{nationality}|{EVENT}|[a-z-]+ern|north|south|east|west|central|present-day|former|historic|{COUNTRY}) ){0,2}(?:(?:city|town|village|state|province|county|district|region|department|municipality|island|part|area|coast|cent(?:er|re)|heart|outskirts|territory|canton|suburb|township|borough|parish|commune|south|north|east|west) of (?:the )?)?(?:[a-z-]+ern )?'
chain: '(?:{PLACE}(?: (?:department|district|region|province|county|state|area))?(?:,|,? in| of) {area}){0,4}<item>(?:(?: (?:department|district|region|province|county|state|area))?(?:,|,? in| of) {area}{PLACE}){0,4}'

# Where a name may stand. One after a preposition or a conjunction is not the subject of the verb that follows.
start: >-
  (?<![Tt]he )(?<!\bof )(?<!\b[Ii]n )(?<!\bto )(?<!\bby )(?<!\b[Aa]t )(?<!\b[Oo]n )(?<!\bfor )(?<!\b[Ff]rom
  )(?<!\bwith )(?<!\band )(?<!\bor )(?<!\bnear )(?<!\babout )(?<!\bunder )(?<!'s )(?<!\bits )(?<!\ban )(?<!\b[Aa] )
# A name that goes on as a possessive or a compound is not the object.
end: "(?!'s?\\b|' |-)"
# Neither is a place that only describes the noun after it, as in "a London hospital".
stop: >-
  (?= ?[,.;:!()–—]|$| (?:{preposition}|{auxiliary}|and|but|where|when|while|which|that|after|before|during|as|since|until|because|through|around|aged|{DATE})(?!\w))
brackets: '(?: \([^()]{0,120}\))?'
aside: '(?:, (?:an?|the) [^,;()]{1,70},|,? (?:who|which))?'
who: '{start}{the}{subject}{aside}'

# Circumstances
when: '(?:,? (?:(?:on|in|from|between|since|until|around) )?{DATE}(?:(?: to | and | until |{dash}){DATE})?,?)?'
where: '(?:,? (?:in|at|near) {area}{PLACE}(?:, {the}{PLACE}){0,3},?)?'
# The rest of a passive: "[written] and directed in 1990 by".
by: '(?:(?:,| and|, and) (?:co-)?[a-z]+(?:ed|en))*{adverb}{when}{where}{when} by'
kin: '(?:(?:first|second|third|fourth|fifth|only|eldest|oldest|youngest|elder|older|younger|twin|late|former|future|own|two|three|four|surviving|adopted|illegitimate) ){0,2}'
work: '(?:novel|novella|book|play|poem|essay|treatise|memoir|autobiography|tragedy|comedy|story)'
music: '(?:opera|operetta|ballet|oratorio|symphony|suite|cantata|concerto)'
record: '(?:song|single|album|EP|mixtape|track|hit|ballad)'
film: '(?:film|movie|documentary|sitcom|series|drama|thriller|comedy)'

# Syntax, for a pattern that starts with "{subject}... " or "{object}... ".
helper: '(?:(?:{auxiliary}|{adverbs}|been|being|having|not|never|went on to|able to|would|could|may|might) |co-|(?:co-)?[a-z]{3,}(?:ed|en)(?:,? and|,) )'
modifier: '(?!{auxiliary}|became)(?:an?|the|[Bb]orn|[a-z]+ing|(?:[a-z]+ ){0,3}[a-z]+(?<!ed) of)\b|.* by |(?!died|studied|worked|played|served|starred|graduated|enrolled|appeared)[A-Za-z-]+ed(?: [a-z]+)? (?:in|on|at|near)\b'
coordination: '(?:,|,? (?:and|but|before|after|while|until|then|and then)|, where {PERSON}) '
description: '(?:\b{be}|became)(?: {adverbs})? (?:an?|the|one of the) {describing}(?P<relative>(?:who|which|that) )?'
clause: >-
  (?:^|[,;:] |\b(?:and|but|[Ww]hile|where|[Ww]hen|that|[Aa]fter|[Bb]efore|because|as|[Aa]lthough|since|until) |{DATE}
  ){the}(?:{quality} ){0,4}?(?P<name>{ANY})(?: of {PLACE})?(?:, [^;]{1,200}?,|,)?{adverb} (?:(?P<auxiliary>{auxiliary})|{verb})\b
other_clause: >-
  (?:[;:] |\b(?:and|but|while|where|when|that|although|because|whose) )(?:(?:the|this|their|his|her|its|an?|{ANY}'s)
  (?:[\w-]+ ){1,3}(?:{auxiliary}|died|{irregular})|he|she|it|they|we)\b|{PERSON},? who\b
