# The default of every key. docs/reference.md is generated from the comments here and in model/ and tagger/.
# A comment describes the key below it. A key with no line of its own has a comment that starts with its full name.

# model: The engine that runs the model under study: `transformers`, `vllm` or `openai`, which is any server with
# OpenAI's API. The default is `vllm` if `nvidia-smi` shows a GPU on the machine that runs the command.
# extract.model: The engine of the extractor `llm`. It takes the same keys as `model`, as in `extract.model.name`.
# verify.model: The engine of the verifier `llm`, with the same keys as `model`.
# ask.model: The engine of the paraphraser `llm`, with the same keys as `model`.
# score.model: The engine of the judge `llm`, with the same keys as `model`.
# tagger: What finds names for `extract`: `transformers`; `fast`, which uses capitals and word lists and no model;
# `sparknlp`, which needs the `sparknlp` extra; or `multilingual`, the default in languages other than English.
defaults:
  - model: transformers
  - model@extract.model: transformers
  - model@verify.model: transformers
  - model@ask.model: transformers
  - model@score.model: transformers
  - _self_
  - tagger: transformers # comes last, since a tagger may change the keys below

# The folder or S3 URI of the tables and the report. It may hold none of `[ ] { } * ? % # ^ | \`, which Delta's two
# libraries read differently.
store: study
# Chooses every sample: facts, passages, distractors, examples and sampled answers.
seed: 0
# The rising lower bounds of the strata of support. They start with 0, 1.
strata: [0, 1, 2, 6, 21, 51]
# YAML files of further relations, or `medical`.
relations: []
# The ISO 639-1 code of the corpus's language.
language: en

# other_languages.NAME.corpus: The corpus in a further language, whose code is NAME. All of it is counted once.
# other_languages.NAME.aliases: The table of names in that language. Leave it out if `items.aliases` has a column
# `language`.
# other_languages.NAME.items: The same items in that language, with the same ids, in place of a table of names.
other_languages: {}

corpus:
  # A file, a folder, a glob, a Delta table or an fsspec URI, of parquet or JSON Lines.
  path: null
  # Use only the first so many shards, in the order of their names.
  first_shards: null
  # Use only the shards that match these names or globs. `first_shards` then applies to those.
  shards: []
  # The column that holds a document's text.
  text_column: text
  # Leave out truncated files and Git LFS pointers, which otherwise stop the run before it starts.
  skip_damaged: false
  # What the corpus is to the model: all its training data, a part of it, or a stand-in. The report's wording follows.
  role: unstated
  # Use only the documents that meet this SQL condition, such as `int_score >= 4`.
  where: null
  # Also count by these columns or SQL expressions, such as `dump,int_score,site`.
  group_by: []
  # corpus.mixture.NAME.path: One of several corpora. Its shards are named `NAME/SHARD`. Without a path, NAME is a
  # folder directly inside `corpus.path`.
  # corpus.mixture.NAME.text_column: The column of text in this corpus.
  # corpus.mixture.NAME.where: A condition for this corpus. `corpus.where` applies as well.
  # corpus.mixture.NAME.epochs: How often the model read this corpus, which is once if nothing is given. A fraction
  # stands for a random part of it.
  # corpus.mixture.NAME.weight: This corpus's share of what the model read, in place of epochs. Every corpus then needs
  # one, and only their ratios matter.
  mixture: {}
  # The bytes of text in a token, for weights with `training.tokens`. The default is a rough figure for English.
  token_bytes: 4.5

extract:
  # What votes on each possible statement: any of `relation`, `patterns` and `llm`. With `tagger=fast` the default is
  # `patterns`.
  extractors: [relation]
  # The least score of a mention that counts. Changing it needs no new scan.
  threshold: 0.5
  # With `false`, every sentence is tagged and unlikely pairs are judged too, which measures what the gate loses.
  gate: true
  # A table of `name` and `alias` that joins the names of one thing.
  aliases: null
  # The model of the extractor `relation`: a shipped one, or a folder that `exposure train` wrote.
  relation_model: masked
  # The text between two commits, which is about the most that an interrupted run repeats.
  commit_mb_per_core: 256
  # extract.relation_device: Where the extractor's model runs, as with `verify.relation_device`.

items:
  # Your own facts or questions: a file, a folder or a glob. `run` then skips `extract`.
  path: null
  # A table of `id`, `label` and `aliases` that fills in the names of the facts in `items.path`.
  aliases: null
  # A benchmark's own file, from which NanoKnow's questions take their original passages.
  contexts: null
  # The language of `items.path`, where it is not the study's. It is inferred if you leave it out.
  language: null
  # The most mined facts that become items.
  sample: 1000
  # The share of the documents that a contested fact needs to become an item. With 1, none does.
  settled_share: 0.95
  # Which corpus's counts to take from `exposureQA.json` or from a NanoKnow folder.
  corpus: null
  # Take support from a NanoKnow folder's qrels. With `false`, its questions are counted in your corpus.
  qrels: true

count:
  # The most characters between a fact's two names. With `null`, they may lie anywhere in the document.
  window: 1200
  # The distinct passages that are kept for each band of an item, and verified for the item in each round.
  candidates: 32
  # How many of a question's most relevant passages are verified besides its sample.
  best: 10
  # Keep fewer passages from later shards, so that the tables do not grow with the corpus.
  thin: true
  # Count only the first so many characters of each document, as a loader that crops would read it.
  crop: null
  # The text between two commits, which is about the most that an interrupted run repeats.
  commit_mb_per_core: 2048

verify:
  # What verifies facts: `relation`, `llm` or both.
  verifiers: [relation]
  # What verifies questions: `reader`, `llm`, or `match`, which accepts every candidate.
  questions: reader
  # The least score that is support. Up to 0.9, changing it runs no model again.
  threshold: 0.5
  # The model of the verifier `relation`: a shipped one, or a folder that `exposure train` wrote.
  relation_model: shipped
  # The model of the verifier `reader`: the shipped one, or a folder that `python -m training.answers` wrote.
  reader_model: answers
  # The most rounds of verdicts for an item. More rounds narrow the intervals, and need no new scan.
  rounds: 3
  # An item gets no further round once its interval lies in one stratum and within this share of its support.
  margin: 0.25
  # The source of the error rates that correct support. `auto` takes the store's audit marks if they are a random
  # sample, and otherwise the shipped rates where they hold.
  error_rates: auto
  # With `verify.error_rates=llm`, the passages that the LLM labels for each band and verdict.
  llm_labels: 25
  # Let the shipped models verify in a language that has no pack, although they were not trained on it.
  without_pack: false
  # In a large corpus, count every distinct text and site, and not a sample of them.
  exact: false
  # verify.relation_device: Where the shipped verifiers run. `auto` and `cpu` use int8 weights on the CPU, and `cuda`
  # uses float32 on a GPU.

ask:
  # The kinds of question that are written for each item.
  kinds: [template]
  # Which passages the prompts show. Each question is written once for each condition.
  conditions: [closed_book]
  # The numbers of irrelevant passages in the condition `distractors`.
  distractors: [1, 2, 3, 4]
  # The most words in one passage of a prompt.
  context_words: 200
  # What words the kinds `simple` and `complex`: fixed frames, or `ask.model`.
  paraphraser: catalogue
  # What your retriever found, as a table or a TREC run. It adds the condition `retrieved`.
  passages: null
  # A table of `id` and `text` for the documents that `ask.passages` names. Without it, the corpus is searched.
  collection: null
  # The most retrieved passages in one prompt.
  top: 5

answer:
  # The ways in which each question is put to the model.
  protocols: [zero_shot]
  # The confidences that are recorded. All but `logprob` cost further prompts.
  confidences: [logprob]
  # The most tokens in an answer.
  max_tokens: 32
  # The most tokens of reasoning under `chain_of_thought`.
  reasoning_tokens: 128
  # The wording of the prompts: `default` for the study's language, `nanoknow`, or the code of a language pack.
  prompts: default
  # Which of a fact's statements `ranking` uses, counting from 1.
  template: 1
  # The most options that `ranking` draws from the objects of a relation. With under 10, it adds others of their type.
  most_options: 100
  # The examples in a `few_shot` prompt.
  shots: 4
  # How often each question is asked. Several runs need a temperature above 0.
  runs: 1
  # The temperature of sampling. At 0, decoding is greedy.
  temperature: 0.0
  # The share of probability that sampling draws from.
  top_p: 1.0
  # The answers that are sampled for `self_consistency`.
  samples: 10
  # The temperature of those samples.
  sample_temperature: 1.0
  # Where the engines run. `local` needs no Java, and `spark` uses the executors. `auto` is `spark` for vLLM under
  # spark-submit or with `spark.master` set.
  runner: auto
  # Set this model's answers aside and ask again. They are not restored when you change a setting back.
  again: false

answers:
  # For `score`: a table of answers that were made elsewhere, with `item_id`, `answer` and optionally `model`.
  path: null

score:
  # What judges a reply: the shipped answer model, rules that need no model, or `score.model`.
  judge: trained

report:
  # A figure from fewer answers is shown as "not enough data".
  min_n: 5
  # A wrongly answered item with less support goes into `add_data.csv`.
  under_exposed: 6
  # The labels of the models to show, in order. An empty list shows all.
  models: []
  # A table of edited facts, with `item_id`, the new `object` and optionally `object_aliases`.
  edits: null
  # Replaces `strata`, in the report alone, by support 0 and this many strata of about equal size.
  equal_strata: null
  # The score that accuracy and calibration rest on.
  correct: judge

training:
  # A table of the shards in the order in which the model under study read them.
  order: null
  # How many rows of the order the checkpoint had read. It may be a fraction.
  reads: null
  # The checkpoint's step. The order then needs a column `step`, or `tokens` with `training.tokens_per_step`.
  step: null
  # The tokens that the checkpoint was trained on. It needs a column `tokens` in the order, or a mixture's weights.
  tokens: null
  # The tokens in one step of the trainer.
  tokens_per_step: null
  # A name that tells apart training runs which share an order.
  run: null

trace:
  # The wrong answers that `trace` counts for each model.
  limit: 200

audit:
  # The rows of an audit sheet for each relation and band of frequency, or for each relation and verdict.
  per_stratum: 10

view:
  # The port on 127.0.0.1 at which `view` serves the store. With 0 it takes any free one.
  port: 0

train:
  # The folder to which `exposure train` writes the relation model.
  output: relation-model
  # How often it reads the labels.
  epochs: 3

grep:
  # Strings to count. Use this key for a string that looks like a key, such as `E=mc2`.
  strings: []
  # A file with one string on each line. Spaces at the ends of a line are dropped.
  file: null
  # `text` finds the very characters, also inside a word. `name` finds whole words, as `count` does. `regex` takes
  # RE2's syntax, in which `\b`, `\w`, `\d` and `\s` cover every script, while `[0-9]` and `[[:alpha:]]` are ASCII.
  match: text
  # Compare by Unicode's full case folding, so that `STRASSE` finds "Straße". The Turkish `İ` and `ı` count as `i`.
  ignore_case: false
  # The examples that are drawn for each string.
  examples: 3
  # A new CSV file for the counts and examples.
  to: null

export:
  # The benchmark's name in the files of `export nanoknow`.
  benchmark: custom
  # The corpus's name in those files.
  corpus: corpus
  # For `export documents`: a table whose column `item_id` chooses the items. The default is all items.
  items: null
  # The chosen items, by id or in words, in place of that table. Write words with a comma as `['Paris, Texas']`.
  ids: []
  # Write the documents that state the items, or all that name both things.
  documents: statements
  # Find every such document, and not only those that `verify` read. For statements, the verifier then reads every
  # co-mention of the items.
  all: false
  # The format of the files.
  format: parquet
  # A new folder. The default is `STORE/documents`, where each export replaces the last.
  to: null

rewrite:
  # A table of `item_id` and `copies`. With 0 an item's documents are removed, and with n each occurs n times in all.
  items: null
  # A new folder or URI, outside the source.
  to: null
  # The number of copies for the rows that give none.
  copies: null
  # Change all documents that name both things, or only those that the verifier accepts.
  documents: co_mentions

spark:
  # Spark's master, which is `local[*]` if nothing is given. Under spark-submit, use its `--master`.
  master: null
  # The driver's memory. Under spark-submit, use its `--driver-memory`.
  driver_memory: 2g
  # Local jars, or folders of them, in place of fetching any.
  jars: []
  # Maven repositories to try after Maven Central.
  repositories: []
  # Any setting of Spark, as in `spark.conf.spark.local.dir=/scratch`.
  conf: {}
