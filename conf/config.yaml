# Every key is described in docs/configuration.md.
defaults:
  - model: transformers # the command line chooses vllm where it finds a GPU
  - model@extract.model: transformers
  - model@verify.model: transformers
  - tagger: transformers
  - _self_

store: study
seed: 0
strata: [0, 1, 2, 6, 21, 51]
relations: []

corpus:
  path: null
  first_shards: null
  shards: []
  text_column: text
  role: unstated

extract:
  extractors: [patterns]
  threshold: 0.5
  gate: true
  aliases: null
  nli_model: cross-encoder/nli-deberta-v3-xsmall
  commit_mb_per_core: 256

items:
  path: null
  sample: 1000
  settled_share: 0.95
  corpus: null

count:
  window: 1200
  candidates: 32
  thin: true
  commit_mb_per_core: 2048

verify:
  verifiers: [cues, nli] # the command line chooses [llm] where it finds a GPU
  combine: calibrated
  threshold: 0.5
  nli_model: cross-encoder/nli-deberta-v3-xsmall

answer:
  max_tokens: 32
  runner: auto

answers:
  path: null

report:
  min_n: 5

audit:
  per_stratum: 10

spark:
  master: null
  driver_memory: 2g
  jars: []
  repositories: []
  conf: {}
