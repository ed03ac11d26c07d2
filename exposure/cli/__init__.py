"""The command line: finds the command and its settings, and runs it.

Whatever takes a moment to import is imported where it is used, so that `--help` and errors about keys come quickly.
"""

import gc
import io
import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import chdir, nullcontext, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from exposure.caches import avoid_an_unwritable_home, cache_folder
from exposure.cli.commands import HELP, parse
from exposure.cli.interrupts import Interrupts
from exposure.cli.overrides import by_key, choices_of_store, settings_for, split, store_named
from exposure.credentials import redacted
from exposure.errors import ExposureError, first_line, is_the_users_to_mend
from exposure.identity import fingerprint
from exposure.models.hardware import visible_gpus
from exposure.progress import say
from exposure.settings import Settings

if TYPE_CHECKING:
    from exposure.store.study import Study


def load_settings(overrides: Sequence[str] = ()) -> Settings:
    """The defaults for this machine, changed by the choices that the store was made with, and then by `overrides`.

    Each override is written as on the command line, such as "corpus.path=fineweb-edu/".
    """
    given = dict(map(split, overrides))
    return settings_for(given, choices_of_store(given), has_gpu=bool(visible_gpus()))


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs `exposure` with these words, or else with those of the process. A user's mistake ends it with one line."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # Importing torch and Spark makes millions of objects that stay, which the default of 700 would keep walking over.
    gc.set_threshold(100_000)
    avoid_an_unwritable_home()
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


def _run(name: str, words: Sequence[str], interrupts: Interrupts) -> None:
    command, arguments, overrides = parse(name, words)
    if name == "resume":
        _resume(dict(map(split, overrides)), interrupts)
    elif name == "demo":
        from exposure.demo.sample import demo_keys

        _run_resumably("run", settings := load_settings([*demo_keys(), *overrides]), interrupts)
        say(f"demo: to explore it in a browser, run {sys.argv[0]} view {shlex.quote(f'store={settings.store}')}")
    elif command.function is None or name == "rewrite":
        _run_resumably(name, load_settings(overrides), interrupts)
    else:
        command.call(load_settings(overrides), *arguments)


def _run_resumably(name: str, settings: Settings, interrupts: Interrupts) -> None:
    """Runs one stage, all of them, `trace` or `rewrite`, in such a way that `exposure resume` can go on with it."""

    def on_start(study: "Study") -> None:
        study.ends_with_the_process = True
        # A cache that cannot be written only means that `exposure resume` needs `store=`.
        with suppress(OSError):
            _note_of_the_last_store().write_text(study.store.location, encoding="utf-8")
        interrupts.advice = f"Finished work is kept. To go on: exposure resume {shlex.quote(f'store={settings.store}')}"

    command, _, _ = parse(name)
    if command.function:
        command.call(settings, on_start)
    else:
        from exposure.stages.pipeline import run_stage

        run_stage(name, settings, on_start)


def _resume(given: Mapping[str, str], interrupts: Interrupts) -> None:
    """Runs a store's last command again, in its folder and with its settings. The keys in `given` overrule those."""
    from exposure.store.choices import last_command
    from exposure.store.migration import MigratingStore

    store = MigratingStore(store_named(given) if "store" in given else _last_store() or store_named(given))
    if (command := last_command(store)) is None:
        raise ExposureError(
            f"{store.location} records no command to resume; name the store with store=, or type the command again"
        )
    if missing := [key for key in command.withheld if not any(f"{key}.".startswith(f"{each}.") for each in given)]:
        raise ExposureError(f"{missing[0]} may be secret and was not stored; give it again after `exposure resume`")
    kept = {key: value for key, value in by_key(command.settings) if key not in given} | {"store": store.location}
    settings = settings_for({key: value for key, value in given.items() if key != "store"}, kept, bool(visible_gpus()))
    settings = settings.model_copy(update={"typed": settings.typed.union(command.typed)})
    say(f"resume: going on with `exposure {command.stage}` in {store.location}")
    with chdir(command.folder) if os.path.isdir(command.folder) else nullcontext():
        _run_resumably(command.stage, settings, interrupts)


def _last_store() -> str | None:
    with suppress(OSError):
        return _note_of_the_last_store().read_text(encoding="utf-8")
    return None


def _note_of_the_last_store() -> Path:
    """The file that names the store which was last used from the working folder."""
    return cache_folder("last_store") / fingerprint(os.getcwd())
