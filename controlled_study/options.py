"""The command line that the controlled study and the experiment share."""

import argparse
from collections.abc import Sequence
from pathlib import Path


def parse_options(
    words: Sequence[str] | None, module: str, description: str | None, folder: str, objects: int
) -> argparse.Namespace:
    """`folder` and `objects` are the defaults of the options of those names."""
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    parser.add_argument("--folder", type=Path, default=Path(folder))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--objects", type=int, default=objects, help="answers for each relation; each makes 54 facts")
    parser.add_argument("--lessons", type=int, default=8, help="facts that teach the format, for each answer")
    parser.add_argument("--open", action="store_true", help="no held-out wordings: for work on the pipeline")
    parser.add_argument("keys", nargs="*", metavar="key=value", help="settings for every stage")
    arguments = parser.parse_args(words)
    if arguments.objects < 1 or arguments.lessons < 0:
        parser.error("--objects must be 1 or more, and --lessons 0 or more")
    return arguments
