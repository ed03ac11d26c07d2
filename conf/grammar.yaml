# Pieces that relation patterns share, written {name}. A piece may use those above it.
the: '(?:[Tt]he )?'
be: '(?:is|was)'
adverb: '(?: (?:later|first|originally|also|then|now|currently|finally|actually|officially|mainly))?'
# A name after a preposition or a conjunction is not the subject of the verb that follows.
start: >-
  (?<![Tt]he )(?<!\bof )(?<!\b[Ii]n )(?<!\bto )(?<!\bby )(?<!\b[Aa]t )(?<!\b[Oo]n )(?<!\bfor )(?<!\b[Ff]rom
  )(?<!\bwith )(?<!\band )(?<!\bor )(?<!\bnear )(?<!\babout )(?<!\bunder )(?<!'s )(?<!\bits )(?<!\ban )(?<!\b[Aa] )
# A name that goes on as a possessive or a compound is not the object.
end: '(?![''’]s?\b|[''’] |-)'
# Neither is a place that only describes the noun after it, as in "a London hospital".
stop: '(?= ?[,.;:!()]|$| (?:and|but|in|on|at|to|from|for|with|by|where|when|while|which|after|before|during|as|near|since|until|because|into|through|around|between|is|was|has|had)\b)'
brackets: '(?: \([^()]{0,120}\))?'
aside: '{brackets}(?:, (?:an?|the) [^,;()]{1,70},|,? (?:who|which))?'
who: '{start}{the}{subject}{aside}'
when: '(?:,? (?:on|in) {DATE},?)?'
where: '(?:,? (?:in|at|near) {the}{PLACE}(?:, {PLACE}){0,2},?)?'
settlement: '(?:the (?:[a-z]+ )?(?:town|city|village) of )?'
dash: ' ?[–—-] ?'
work: '(?:novel|novella|book|play|poem|essay|treatise|memoir|autobiography|tragedy|comedy|short story)'
music: '(?:opera|operetta|ballet|oratorio|symphony|suite|cantata)'
role: '(?:[a-z]+ )?'
describing: '(?:(?!(?:of|in|on|to|for|by|from|with|that|which|about|based|near)\b)(?:[\w-]+|{ANY}),? ){0,5}'
