"""The command line, and the only module that knows Hydra."""

import difflib
import gc
import io
import os
import re
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, nullcontext
from copy import deepcopy
from functools import cache, reduce
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import yaml
from hydra import compose, initialize_config_module
from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import ValidationError

from exposure import registry
from exposure.credentials import masked, redacted
from exposure.errors import ExposureError, first_line, is_the_users_to_mend
from exposure.facts.resources import CONF
from exposure.interrupts import Interrupts
from exposure.models.hardware import visible_gpus
from exposure.progress import say
from exposure.settings import MODEL_GROUPS, Settings
from exposure.stages import PIPELINE

if TYPE_CHECKING:
    from exposure.study.study import Study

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
  evidence SUBJECT        show the counts and passages of the facts about SUBJECT
  audit [facts|evidence]  export a sample as a sheet for people to mark
  audit SHEET...          precision and agreement from marked sheets
  plan                    the hours and storage that the corpus will cost, and the prompts and tokens
  trace                   count the most confident wrong answers as facts, for the report
  export nanoknow         write topics and qrels in NanoKnow's format
  export documents        write the documents that state or mention items, as parquet or JSON Lines
  rewrite                 write a new corpus, with the documents of some items removed or multiplied
  grep STRING...          count any strings or patterns in the corpus, with examples
  validate KIND FILE      score against labels; KIND is relations, support or judge
  train FILE...           fine-tune the relation model on labelled passages or marked sheets
  import-tagger           convert tagger.name from Hugging Face for Spark NLP and ONNX Runtime
  doctor                  check Java, jars, models, GPUs, the corpus and write access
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

_STAGES = (*PIPELINE, "run", "trace", "rewrite")
_OPERANDS = {
    "evidence": "SUBJECT",
    "validate": "support|relations|judge FILE",
    "train": "FILE...",
    "export": "nanoknow|documents",
    "grep": "STRING...",
    "audit": "[facts|evidence|SHEET...]",
    "forget": "[NAME...]",
}
_PLAIN_COMMANDS = {
    "plan": "commands.plan.plan",
    "status": "commands.status.show_status",
    "compact": "commands.compact.compact",
    "fetch": "commands.fetch.fetch_all",
    "doctor": "commands.doctor.check_machine",
}
_WITH_A_GPU = {"verify.verifiers": "[llm]", "verify.questions": "llm", "score.judge": "llm"}
_JUDGE = "Qwen/Qwen3-14B"
_GROUPS = {"model": "model", "tagger": "tagger"} | {key: f"model@{key}" for key in MODEL_GROUPS[1:]}
_FREE_FORM = ("spark.conf.", "corpus.mixture.", *(f"{key}.options." for key in MODEL_GROUPS))
_BARE_LISTS = re.compile(r"strata|.*\.(verifiers|extractors|kinds|conditions|distractors|protocols|confidences|ids)")
_OVERRIDE = re.compile(r"\+{0,2}([A-Za-z_][\w.-]*)=(.*)", re.DOTALL)
# These keys take text, which their default of null does not show.
_OPTIONAL_TEXT = re.compile(r".*\.(path|name|label|revision|master|corpus|aliases|edits|where|order|run|items|to|file)")


def load_settings(overrides: Sequence[str] = ()) -> Settings:
    """The defaults for this machine, changed by the choices that the store was made with, and then by `overrides`."""
    given = dict(map(_split, overrides))
    return _settings(given, _kept_choices(given))


def _settings(given: Mapping[str, str], kept: Mapping[str, Any]) -> Settings:
    """`given` holds text as it was typed. `kept` holds stored values, by the key of a setting or of a whole group."""
    engines = {key: kept[key]["engine"] for key in _GROUPS if "engine" in kept.get(key, ())}
    on_this_machine = dict.fromkeys(MODEL_GROUPS, "vllm") | _WITH_A_GPU if visible_gpus() else {}
    typed = {key: value for key, value in on_this_machine.items() if key in _GROUPS or key not in kept}
    # The fast tagger is chosen for speed, which the relation model would take away.
    typed |= {"extract.extractors": "[patterns]"} if given.get("tagger") == "fast" else {}
    typed |= engines | dict(given)
    if typed.get("score.model") == "vllm" and "name" not in kept.get("score.model", ()):
        typed.setdefault("score.model.name", _JUDGE)
    groups = [_choose_group(key, typed.pop(key)) for key in _GROUPS if key in typed]
    try:
        values = deepcopy(_defaults(tuple(groups)))
        for section in ("extract", "verify"):
            values[section] |= registry.added_keys(section)
        known = dict(_leaves(values))
        for key, value in kept.items():
            _merge(values, key.split("."), value)
        for key, text in typed.items():
            _merge(values, key.split("."), _parsed(_override(key, text, known)))
        # A value may refer to another key or to the environment, as in ${oc.env:HOME}.
        if any("${" in text for text in typed.values()):
            values = _plain(OmegaConf.create(values))
        return Settings.model_validate(values)
    except (HydraException, OmegaConfBaseException) as error:
        raise ExposureError(f"a setting cannot be understood: {first_line(error)}") from error
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise ExposureError(f"{key}: {problem['msg'].removeprefix('Value error, ')}") from None


@cache
def _defaults(groups: tuple[str, ...]) -> dict[str, Any]:
    with initialize_config_module("exposure.conf", version_base=None):
        return _plain(compose("config", list(groups)))


def _parsed(override: str) -> Any:
    parsed = OverridesParser.create().parse_override(override)
    if parsed.is_sweep_override():
        raise ExposureError(f"{parsed.key_or_group} takes one value, or a list written as [a,b]")
    return parsed.value()


def _store_named(given: Mapping[str, str]) -> str:
    """Other keys may need the store's choices to be understood, so they are read only if `store` refers to them."""
    refers_to_keys = re.search(r"\$\{(?!oc\.)", given.get("store", ""))
    return _settings({key: text for key, text in given.items() if key == "store" or refers_to_keys}, {}).store


def _kept_choices(given: Mapping[str, str]) -> dict[str, Any]:
    location = _store_named(given)
    # Importing Delta takes a moment, and a store that does not exist yet has no choices.
    if "://" not in location and not os.path.isdir(os.path.expanduser(location)):
        return {}
    from exposure.store.tables import Store
    from exposure.study.choices import kept_choices

    try:
        store = Store(location)
    except ExposureError:
        return {}  # a command that uses the store gives this error itself
    try:
        return kept_choices(store, given)
    except OSError as error:
        advice = ". Check your key, and its access to the store" if "403 Forbidden" in str(error) else ""
        raise ExposureError(f"the store {store.location} cannot be read: {first_line(error)}{advice}") from error


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Importing torch and Spark makes millions of objects that stay, which the default of 700 would keep walking over.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if not arguments or arguments[0] == "help" or {"-h", "--help"} & set(arguments):
        print(HELP, end="")
    elif arguments[0] == "--version":
        print(version("exposure"))
    else:
        try:
            with Interrupts() as interrupts:
                _run(arguments[0], arguments[1:], interrupts)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except Exception as error:
            if not is_the_users_to_mend(error):
                raise
            sys.exit(f"error: {redacted(first_line(error))}")


def _run_stage(stage: str, settings: Settings, interrupts: Interrupts) -> None:
    def on_start(study: "Study") -> None:
        study.ends_with_the_process = True
        _call("commands.resume.note_store", settings.store)
        interrupts.advice = f"Finished work is kept. To go on: exposure resume {shlex.quote(f'store={settings.store}')}"

    if stage == "rewrite":
        _call("commands.documents.rewrite.rewrite", settings, on_start)
    else:
        _call("stages.pipeline.run_stage", stage, settings, on_start)


def _resume(given: Mapping[str, str], interrupts: Interrupts) -> None:
    from exposure.commands.resume import command_to_resume, last_store
    from exposure.store.tables import Store

    store = Store(_store_named(given) if "store" in given else last_store() or _store_named(given))
    command = command_to_resume(store)
    if missing := [key for key in command.withheld if not any(f"{key}.".startswith(f"{each}.") for each in given)]:
        raise ExposureError(f"{missing[0]} may be secret and was not stored; give it again after `exposure resume`")
    kept = dict(_by_key(command.settings))
    kept = {key: value for key, value in kept.items() if key not in given} | {"store": store.location}
    settings = _settings({key: value for key, value in given.items() if key != "store"}, kept)
    say(f"resume: going on with `exposure {command.stage}` in {store.location}")
    with chdir(command.folder) if os.path.isdir(command.folder) else nullcontext():
        _run_stage(command.stage, settings, interrupts)


def _run(command: str, arguments: Sequence[str], interrupts: Interrupts) -> None:
    commands = (*_STAGES, *_OPERANDS, "demo", "resume", "config", "import-tagger", *_PLAIN_COMMANDS)
    if command not in commands:
        raise ExposureError(f"there is no command {command!r}{_suggestion(command, commands)}; see `exposure --help`")
    operands = [each for each in arguments if command in _OPERANDS and not _OVERRIDE.fullmatch(each)]
    overrides = [each for each in arguments if each not in operands]
    if command == "resume":
        return _resume(dict(map(_split, overrides)), interrupts)
    settings = load_settings([*_demo_defaults(), *overrides] if command == "demo" else overrides)
    match [command, *operands]:
        case ["config"]:
            print(redacted(yaml.safe_dump(masked(settings.model_dump()), sort_keys=False, allow_unicode=True)), end="")
        case ["evidence", _, *_]:
            _call("commands.evidence.show_evidence", settings, " ".join(operands))
        case ["validate", "support" | "relations" | "judge" as kind, path]:
            _call(f"commands.validate.{kind}.validate_{kind}", settings, path)
        case ["audit"] | ["audit", "facts" | "evidence"]:
            _call("commands.audit.export_sheet", settings, *operands)
        case ["audit", *_]:
            _call("commands.audit.read_sheets", settings, operands)
        case ["train", _, *_]:
            _call("commands.train.train", settings, operands)
        case ["forget", *_]:
            _call("commands.set_aside.forget", settings, operands)
        case ["export", "nanoknow"]:
            _call("commands.export.export_nanoknow", settings)
        case ["export", "documents"]:
            _call("commands.documents.export.export_documents", settings)
        case ["grep", *_]:
            _call("commands.grep.grep", settings, operands)
        case _ if command in _PLAIN_COMMANDS:
            _call(_PLAIN_COMMANDS[command], settings)
        case ["import-tagger"]:
            print(_call("models.taggers.import_tagger", settings.tagger))
        case _ if command in _OPERANDS:
            raise ExposureError(f"usage: exposure {command} {_OPERANDS[command]} [key=value ...]")
        case _:
            _run_stage("run" if command == "demo" else command, settings, interrupts)


def _call(function: str, *arguments: object) -> object:
    """Imports a command only when it runs, so that `--help` and errors about keys come quickly."""
    module, _, name = function.rpartition(".")
    return getattr(import_module(f"exposure.{module}"), name)(*arguments)


def _demo_defaults() -> list[str]:
    from exposure.demo.sample import write_corpus

    on_cpu = ["model=transformers", "verify.verifiers=[relation]", "score.judge=rules"]
    return ["store=demo-study", f"corpus.path={write_corpus()}", "corpus.role=proxy", *on_cpu]


def _split(override: str) -> tuple[str, str]:
    if not (match := _OVERRIDE.fullmatch(override)):
        raise ExposureError(f"expected key=value, and got {override!r}; see `exposure --help`")
    return match[1], match[2]


def _options(group: str) -> list[str]:
    return sorted(registry.GROUPS[group])


def _choose_group(key: str, value: str) -> str:
    if value not in (options := _options(group := key.rpartition(".")[2])):
        raise ExposureError(f"{key} must be one of {', '.join(options)}; a model is named with {key}.name={value}")
    if not (CONF / group / f"{value}.yaml").is_file():
        ConfigStore.instance().store(value, registry.group_defaults(group, value), group)
    return f"{_GROUPS[key]}={value}"


def _override(key: str, value: str, known: Mapping[str, object]) -> str:
    """Quotes text, since Hydra's grammar trips on the brackets, commas and spaces of paths and masters."""
    is_free = key.startswith(_FREE_FORM)
    if key not in known and not is_free:
        raise ExposureError(f"there is no key {key!r}{_suggestion(key, list(known))}; `exposure config` lists them")
    if key.endswith(".engine") and not is_free:
        raise ExposureError(f"choose the engine with {key.removesuffix('.engine')}={value}")
    if isinstance(known.get(key), list) and not value.startswith("["):
        value = f"[{value}]" if _BARE_LISTS.fullmatch(key) else f"[{_quoted(value)}]"
    elif isinstance(known.get(key), str) or key.startswith("spark.conf.") or _OPTIONAL_TEXT.fullmatch(key):
        value = value if value == "null" or re.fullmatch(r"'.*'|\".*\"", value) else _quoted(value)
    return f"++{key}={value}"


def _quoted(text: str) -> str:
    """Hydra reads backslashes as escapes only where they come before a quotation mark."""
    return "'" + re.sub(r"(\\*)('|\Z)", lambda end: end[1] * 2 + ("\\'" if end[2] else ""), text) + "'"


def _plain(config: Any) -> Any:
    return OmegaConf.to_container(config, resolve=True)


def _leaves(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in config.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _by_key(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Like `_leaves`, but groups and Spark's settings stay whole."""
    for name, value in config.items():
        if isinstance(value, dict) and prefix + name not in (*_GROUPS, "spark.conf"):
            yield from _by_key(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _merge(config: dict[str, Any], path: Sequence[str], value: Any) -> None:
    section = reduce(lambda section, name: section.setdefault(name, {}), path[:-1], config)
    if isinstance(value, dict) and isinstance(section.get(path[-1]), dict):
        for name, each in value.items():
            _merge(section[path[-1]], [name], each)
    else:
        section[path[-1]] = value


def _suggestion(word: str, options: Sequence[str]) -> str:
    close = difflib.get_close_matches(word, options, n=1)
    return f" (did you mean {close[0]}?)" if close else ""
