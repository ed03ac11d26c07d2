# Every key is described in docs/configuration.md.
defaults:
  - model: transformers # the command line chooses vllm where it finds a GPU
  - model@extract.model: transformers
  - model@verify.model: transformers
  - model@ask.model: transformers
  - model@score.model: transformers
  - _self_
  - tagger: transformers # comes last, since a tagger may change the keys below

store: study
seed: 0
strata: [0, 1, 2, 6, 21, 51]
relations: []
language: en
other_languages: {}

corpus:
  path: null
  first_shards: null
  shards: []
  text_column: text
  skip_damaged: false
  role: unstated
  where: null
  group_by: []
  mixture: {}
  token_bytes: 4.5

extract:
  extractors: [relation] # tagger/fast.yaml has [patterns]
  threshold: 0.5
  gate: true
  aliases: null
  nli_model: cross-encoder/nli-deberta-v3-xsmall
  relation_model: masked # or a folder that `exposure train` wrote
  commit_mb_per_core: 256

items:
  path: null
  aliases: null
  contexts: null
  language: null
  sample: 1000
  settled_share: 0.95
  corpus: null
  qrels: true

count:
  window: 1200
  candidates: 32
  best: 10
  thin: true
  crop: null
  commit_mb_per_core: 2048

verify:
  verifiers: [relation]
  questions: reader
  threshold: 0.5
  relation_model: shipped # or a folder that `exposure train` wrote
  reader_model: answers # or a folder that `python -m training.answers` wrote
  rounds: 3
  margin: 0.25
  error_rates: auto
  llm_labels: 25
  without_pack: false
  exact: false

ask:
  kinds: [template]
  conditions: [closed_book]
  distractors: [1, 2, 3, 4]
  context_words: 200
  paraphraser: catalogue
  passages: null # what your retriever found, as a table or a TREC run
  collection: null
  top: 5

score:
  judge: trained # or llm, or rules

trace:
  limit: 200

export:
  benchmark: custom
  corpus: corpus
  items: null
  ids: []
  documents: statements
  all: false
  format: parquet
  to: null

rewrite:
  items: null
  to: null
  copies: null
  documents: co_mentions

grep:
  strings: []
  file: null
  match: text
  ignore_case: false
  examples: 3
  to: null

answer:
  protocols: [zero_shot]
  confidences: [logprob]
  max_tokens: 32
  reasoning_tokens: 128
  prompts: default
  template: 1
  most_options: 100
  shots: 4
  runs: 1
  temperature: 0.0
  top_p: 1.0
  samples: 10
  sample_temperature: 1.0
  runner: auto
  again: false

answers:
  path: null

report:
  min_n: 5
  under_exposed: 6
  models: []
  edits: null
  equal_strata: null
  correct: judge # or em

audit:
  per_stratum: 10

train:
  output: relation-model
  epochs: 3

training:
  order: null
  reads: null
  step: null
  tokens: null
  tokens_per_step: null
  run: null

spark:
  master: null
  driver_memory: 2g
  jars: []
  repositories: []
  conf: {}
