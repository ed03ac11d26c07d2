"""The text of `exposure --help`."""

from exposure.stages import PIPELINE

_STAGE_LINES = "".join(
    f"  {name:<9} {stage.work:<47} -> {', '.join(stage.tables)}\n" for name, stage in PIPELINE.items()
)
HELP = f"""\
Exposure counts how often a corpus states each fact, asks a language model about those facts,
and reports its accuracy by how often each was seen.

usage: exposure COMMAND [key=value ...]

Stages, in order. Each keeps its work in the store, and never repeats it:
{_STAGE_LINES}\
  run       all of the above; with items.path, all but extract

Other commands:
  demo                    run everything on a small bundled corpus
  items                   show each item's names, statement and question, and flag the doubtful ones
  evidence SUBJECT        show the counts and passages of the facts about SUBJECT
  audit [facts|evidence]  export a sample as a sheet for people to mark
  audit SHEET...          precision and agreement from marked sheets
  correct FILE            overrule verdicts with a table of item_id, doc_id and supported
  plan                    the hours and storage that the corpus will cost, and the prompts and tokens
  trace                   count the most confident wrong answers as facts, for the report
  export nanoknow         write topics and qrels in NanoKnow's format
  export documents        write the documents that state or mention items, as parquet or JSON Lines
  rewrite                 write a new corpus, with the documents of some items removed or multiplied
  grep STRING...          count any strings or patterns in the corpus, with examples
  validate KIND FILE      score against labels; KIND is census, support, relations or judge
  train FILE...           fine-tune the relation model on labelled passages or marked sheets
  import-tagger           convert tagger.name from Hugging Face for Spark NLP and ONNX Runtime
  doctor                  check Java, jars, models, GPUs, the corpus and write access
  doctor --deep           the same on each executor of a cluster; names the host that fails
  fetch                   download the jars and models of a run, for a cluster with no internet
  resume                  go on with the last command, with the keys that it had
  status                  which stages are done, what failed, and what is set aside
  forget [NAME...]        delete the work that was set aside when settings changed
  compact                 join small files, and delete those of old table versions
  config                  print every key with its value

The keys you will want first:
  corpus.path=PATH        parquet or JSON Lines with `text`: a file, folder, glob or URI
  store=PATH              where the Delta tables and the report go (default: study)
  items.path=PATH         your own facts or a benchmark's questions, in place of mined facts
  language=CODE           the corpus's language, such as de or zh (default: en)
  corpus.first_shards=N   only the first N shards; after count, with no new scan
  training.order=FILE     the shards in the order that a model read them; training.reads=N says how far
  model=ENGINE            vllm (default with a GPU), transformers (default without), or openai
  model.name=NAME         a Hugging Face name or a folder; for openai, the server's name for it

Examples:
  exposure run corpus.path=fineweb-edu/ store=study
  exposure run corpus.path=fineweb-edu/ items.path=facts.csv store=mine
  exposure answer model=openai model.base_url=http://127.0.0.1:8000/v1 model.name=my-model
  spark-submit --master 'local[4]' jobs/count.py corpus.path=fineweb-edu/
"""
