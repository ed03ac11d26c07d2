"""What the command lines of the recipes share."""

import argparse
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from exposure.errors import ExposureError
from exposure.models.relation.folder import ADAPTER, DESCRIPTION, SHIPPED
from exposure.progress import say

_STEPS_BETWEEN_LINES = 20


def parser_for(module: str, description: str | None, model: str, output: str) -> argparse.ArgumentParser:
    """`model` is the name of the shipped model that the recipe rebuilds, and `output` is the default folder."""
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    parser.add_argument("--data", type=Path, required=True, help="the training files, beside corpus/ and items/")
    parser.add_argument("--output", type=Path, default=Path(output), help="a stopped run goes on there")
    parser.add_argument("--ship", action="store_true", help="replace the model that comes with Exposure by the result")
    parser.add_argument("--evaluate", nargs="?", const=model, help="only print a model folder's figures")
    parser.add_argument("--split", choices=("dev", "test"), default="dev", help="the rows that give the figures")
    return parser


def show_step(done: int, total: int, loss: float) -> None:
    if done % _STEPS_BETWEEN_LINES == 0:
        say(f"step {done:,} of {total:,}: loss {loss:.2f}")


def ship(folder: Path, model: str) -> None:
    for name in (ADAPTER, DESCRIPTION):
        shutil.copyfile(folder / name, SHIPPED[model] / name)


def run(main: Callable[[], None]) -> None:
    """A missing file of data ends the recipe with one line, and not with a traceback."""
    try:
        main()
    except ExposureError as error:
        sys.exit(f"error: {error}")
