# @package _global_
tagger:
  engine: fast

# This tagger is chosen for speed, which the relation model would take away.
extract:
  extractors: [patterns]
