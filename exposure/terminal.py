"""Prints small tables in a terminal."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from exposure.estimates import Estimate, probability

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Puts a space for each control character, so that users' text cannot reach a terminal as escape sequences."""
    return _CONTROL.sub(" ", text)


def plain_console(width: int | None = None) -> Console:
    """A console that prints users' text as it is, and reads no markup in it."""
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_estimates(title: str, rows: Mapping[str, Mapping[str, Estimate]]) -> None:
    """Prints one line for each entry of `rows`, which must all have the same measures."""
    measures = next(iter(rows.values()))
    table = Table("", *(f"{measure} (95%)" for measure in measures), box=box.SIMPLE_HEAD, pad_edge=False)
    for name, figures in rows.items():
        table.add_row(name, *(f"{probability(each)}, n={each['n']:,}" for each in figures.values()))
    plain_console(width=160).print(title, table)


def print_table(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    first, *others = (name.replace("_", " ") for name in rows[0])
    table = Table(first, *(Column(name, justify="right") for name in others), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*map(_cell, row.values()))
    plain_console().print(title, table)


def _cell(value: Any) -> Any:
    return f"{value:,.3f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value
