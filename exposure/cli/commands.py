"""The table of commands. It gives the text of `exposure --help`, and finds the command that was typed.

To add a command, write a function in exposure/commands/ that takes the settings and the operands, and give it a row.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from exposure.cli.overrides import OVERRIDE, suggestion
from exposure.errors import ExposureError
from exposure.stages import PIPELINE


class Command(NamedTuple):
    """One line of the help.

    In `usage`, a word in capitals stands for any operand, and any other word must be typed as it is. `a|b` is a choice,
    brackets make a word optional, and `...` gathers all further operands in a list.
    """

    usage: str
    summary: str
    function: str | None = None
    """Its name within exposure.commands. It is None for what starts or resumes stages, which `main` does itself."""
    accepts: str | None = None
    """The operands in the notation of `usage`, where the help shows a simpler form."""

    @property
    def name(self) -> str:
        return self.usage.partition(" ")[0]

    @property
    def operands(self) -> str:
        return self.accepts or self.usage.partition(" ")[2]

    def arguments_from(self, typed: Sequence[str]) -> list[object] | None:
        """What the function gets after the settings, or None if the typed operands do not fit this line."""
        left, arguments = list(typed), list[object]()
        for word in self.operands.split():
            bare = word.strip("[]")
            if not left or not (bare.isupper() or left[0] in bare.split("|")):
                if word == bare:
                    return None
            elif bare.endswith("...") or bare == "SUBJECT":
                # A subject is often a name of several words, which should need no quotation marks.
                arguments.append(" ".join(left) if bare == "SUBJECT" else left)
                left = []
            elif bare.isupper() or "|" in bare:
                arguments.append(left.pop(0))
            elif left.pop(0).startswith("--"):
                arguments.append(True)
        return None if left else arguments

    def call(self, *arguments: object) -> None:
        """Imports the command only now, so that `--help` and errors about keys come quickly."""
        module, _, name = f"exposure.commands.{self.function}".rpartition(".")
        getattr(import_module(module), name)(*arguments)


_STAGES = (
    *(Command(name, f"{stage.work:<47} -> {', '.join(stage.tables)}") for name, stage in PIPELINE.items()),
    Command("run", "all of the above; with items.path, all but extract"),
)
_OTHERS = (
    Command("demo", "run everything on a small bundled corpus"),
    Command("items", "show each item's names, statement and question, and flag the doubtful ones", "items.show_items"),
    Command("view", "read, check and correct the study in a browser", "view"),
    Command("evidence SUBJECT", "show counts and passages, by subject, statement or id", "evidence.show_evidence"),
    Command("audit [facts|evidence]", "export a sample as a sheet for people to mark", "audit.export_sheet"),
    Command("audit SHEET...", "precision and agreement from marked sheets", "audit.read_sheets"),
    Command("correct FILE", "overrule verdicts with a table of item_id, doc_id and supported", "correct.correct"),
    Command("plan", "the hours and storage that the corpus will cost, and the prompts and tokens", "plan.plan"),
    Command("trace", "count the most confident wrong answers as facts, for the report"),
    Command("export nanoknow", "write topics and qrels in NanoKnow's format", "nanoknow.export_nanoknow"),
    Command(
        "export documents",
        "write the documents that state or mention items, as parquet or JSON Lines",
        "documents.export.export_documents",
    ),
    Command(
        "rewrite",
        "write a new corpus, with the documents of some items removed or multiplied",
        "documents.rewrite.rewrite",
    ),
    Command("grep STRING...", "count any strings or patterns in the corpus, with examples", "grep.grep", "[STRING...]"),
    Command(
        "validate KIND FILE",
        "score against labels; KIND is census, support, relations or judge",
        "validate.validate",
        "census|support|relations|judge FILE",
    ),
    Command(
        "train [FILE...]", "fine-tune the relation model on labelled files, or on the marks from `view`", "train.train"
    ),
    Command("import-tagger", "convert tagger.name from Hugging Face for Spark NLP and ONNX Runtime", "import_tagger"),
    Command("doctor", "check Java, jars, models, GPUs, the corpus and write access", "doctor.check_machine"),
    Command(
        "doctor --deep", "the same on each executor of a cluster; names the host that fails", "doctor.check_machine"
    ),
    Command("fetch", "download the jars and models of a run, for a cluster with no internet", "fetch.fetch_all"),
    Command("resume", "go on with the last command, with the keys that it had"),
    Command("status", "which stages are done, what failed, and what is set aside", "upkeep.show_status"),
    Command("forget [NAME...]", "delete the work that was set aside when settings changed", "upkeep.forget"),
    Command("compact", "join small files, and delete those of old table versions", "upkeep.compact"),
    Command("config", "print every key with its value", "show_config"),
)
COMMANDS = (*_STAGES, *_OTHERS)


def parse(name: str, words: Sequence[str] = ()) -> tuple[Command, list[object], list[str]]:
    """Returns the first line that fits what was typed, the arguments for its function, and the `key=value` words."""
    if not (lines := [each for each in COMMANDS if each.name == name]):
        close = suggestion(name, [each.name for each in COMMANDS])
        raise ExposureError(f"there is no command {name!r}{close}; see `exposure --help`")
    forms = [each.operands for each in lines]
    operands = [each for each in words if any(forms) and not OVERRIDE.fullmatch(each)]
    for line in lines:
        if (arguments := line.arguments_from(operands)) is not None:
            return line, arguments, [each for each in words if each not in operands]
    choices = "|".join(filter(None, forms))
    raise ExposureError(f"usage: exposure {name} {choices if all(forms) else f'[{choices}]'} [key=value ...]")


def _listed(commands: Sequence[Command], width: int) -> str:
    return "\n".join(f"  {each.usage:<{width}} {each.summary}" for each in commands)


HELP = f"""\
Exposure counts how often a corpus states each fact, asks a language model about those facts,
and reports its accuracy by how often each was seen.

usage: exposure COMMAND [key=value ...]

Stages, in order. Each keeps its work in the store, and never repeats it:
{_listed(_STAGES, 9)}

Other commands:
{_listed(_OTHERS, 23)}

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
