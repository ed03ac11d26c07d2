"""The command line: finds the command and its settings, and runs it."""

import gc
import io
import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import chdir, nullcontext
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING

import yaml

from exposure.cli.interrupts import Interrupts
from exposure.cli.overrides import OVERRIDE, by_key, choices_of_store, settings_for, split, store_named, suggestion
from exposure.cli.usage import HELP
from exposure.credentials import masked, redacted
from exposure.errors import ExposureError, first_line, is_the_users_to_mend
from exposure.models.hardware import visible_gpus
from exposure.progress import say
from exposure.settings import Settings
from exposure.stages import PIPELINE

if TYPE_CHECKING:
    from exposure.store.study import Study

_STAGES = (*PIPELINE, "run", "trace", "rewrite")
_OPERANDS = {
    "evidence": "SUBJECT",
    "validate": "census|support|relations|judge FILE",
    "train": "FILE...",
    "correct": "FILE",
    "export": "nanoknow|documents",
    "grep": "STRING...",
    "audit": "[facts|evidence|SHEET...]",
    "forget": "[NAME...]",
    "doctor": "[--deep]",
}
_PLAIN_COMMANDS = {
    "plan": "commands.plan.plan",
    "items": "commands.items.show_items",
    "status": "commands.upkeep.show_status",
    "compact": "commands.upkeep.compact",
    "fetch": "commands.fetch.fetch_all",
}


def load_settings(overrides: Sequence[str] = ()) -> Settings:
    """The defaults for this machine, changed by the choices that the store was made with, and then by `overrides`."""
    given = dict(map(split, overrides))
    return settings_for(given, choices_of_store(given), has_gpu=bool(visible_gpus()))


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
        _call("commands.upkeep.note_store", settings.store)
        interrupts.advice = f"Finished work is kept. To go on: exposure resume {shlex.quote(f'store={settings.store}')}"

    if stage == "rewrite":
        _call("commands.documents.rewrite.rewrite", settings, on_start)
    else:
        _call("stages.pipeline.run_stage", stage, settings, on_start)


def _resume(given: Mapping[str, str], interrupts: Interrupts) -> None:
    from exposure.commands.upkeep import command_to_resume, last_store
    from exposure.store.migration import MigratingStore

    store = MigratingStore(store_named(given) if "store" in given else last_store() or store_named(given))
    command = command_to_resume(store)
    if missing := [key for key in command.withheld if not any(f"{key}.".startswith(f"{each}.") for each in given)]:
        raise ExposureError(f"{missing[0]} may be secret and was not stored; give it again after `exposure resume`")
    kept = dict(by_key(command.settings))
    kept = {key: value for key, value in kept.items() if key not in given} | {"store": store.location}
    settings = settings_for({key: value for key, value in given.items() if key != "store"}, kept, bool(visible_gpus()))
    settings = settings.model_copy(update={"typed": settings.typed.union(command.typed)})
    say(f"resume: going on with `exposure {command.stage}` in {store.location}")
    with chdir(command.folder) if os.path.isdir(command.folder) else nullcontext():
        _run_stage(command.stage, settings, interrupts)


def _run(command: str, arguments: Sequence[str], interrupts: Interrupts) -> None:
    commands = (*_STAGES, *_OPERANDS, "demo", "resume", "config", "import-tagger", *_PLAIN_COMMANDS)
    if command not in commands:
        raise ExposureError(f"there is no command {command!r}{suggestion(command, commands)}; see `exposure --help`")
    operands = [each for each in arguments if command in _OPERANDS and not OVERRIDE.fullmatch(each)]
    overrides = [each for each in arguments if each not in operands]
    if command == "resume":
        return _resume(dict(map(split, overrides)), interrupts)
    if command == "demo":
        overrides = [*import_module("exposure.demo.sample").demo_keys(), *overrides]
    settings = load_settings(overrides)
    match [command, *operands]:
        case ["config"]:
            print(redacted(yaml.safe_dump(masked(settings.model_dump()), sort_keys=False, allow_unicode=True)), end="")
        case ["evidence", _, *_]:
            _call("commands.evidence.show_evidence", settings, " ".join(operands))
        case ["validate", "census" | "support" | "relations" | "judge" as kind, path]:
            _call(f"commands.validate.validate_{kind}", settings, path)
        case ["audit"] | ["audit", "facts" | "evidence"]:
            _call("commands.audit.export_sheet", settings, *operands)
        case ["audit", *_]:
            _call("commands.audit.read_sheets", settings, operands)
        case ["correct", path]:
            _call("commands.correct.correct", settings, path)
        case ["train", _, *_]:
            _call("commands.train.train", settings, operands)
        case ["forget", *_]:
            _call("commands.upkeep.forget", settings, operands)
        case ["export", "nanoknow"]:
            _call("commands.export.export_nanoknow", settings)
        case ["export", "documents"]:
            _call("commands.documents.export.export_documents", settings)
        case ["doctor"] | ["doctor", "--deep"]:
            _call("commands.doctor.check_machine", settings, bool(operands))
        case ["grep", *_]:
            _call("commands.grep.grep", settings, operands)
        case _ if command in _PLAIN_COMMANDS:
            _call(_PLAIN_COMMANDS[command], _call("store.study.for_its_language", settings))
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
