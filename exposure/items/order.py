"""Reads `training.order`: the shards of a training run, in the order in which the model read them."""

import re
from itertools import pairwise

from exposure.errors import ExposureError
from exposure.items.files import read_file_rows
from exposure.items.rows import Row

# 1.500 may be one and a half, or fifteen hundred as much of Europe writes it.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def read_order(path: str) -> list[Row]:
    rows = list(read_file_rows("training.order", path, frozenset(("shard",))))
    if not rows:
        raise ExposureError(f"training.order {path} names no shards")
    for row in rows:
        _require_column(row, "shard", "it names the shard that each row stands for")
        row.required("shard")
    return rows


def tokens_of(rows: list[Row]) -> list[int]:
    """The tokens that the model was trained on in each row."""
    return [_whole_number(row, "tokens", "it holds the tokens that were trained on in each row") for row in rows]


def steps_of(rows: list[Row]) -> list[int]:
    """The steps that each row took. The column `step` holds the trainer's count at the end of the row."""
    meaning = "it holds the step at which each row was finished. With a column tokens, give training.tokens_per_step"
    ends = [0, *(_whole_number(row, "step", meaning) for row in rows)]
    for row, (before, end) in zip(rows, pairwise(ends), strict=True):
        if end < before:
            raise row.error(f"step falls from {before:,} to {end:,}; it must be the step at which the row was finished")
    return [end - before for before, end in pairwise(ends)]


def _whole_number(row: Row, column: str, meaning: str) -> int:
    _require_column(row, column, meaning)
    text, number = row.required(column), row.number(column)
    if number is None or number < 0 or number % 1 or _AMBIGUOUS.fullmatch(text):
        raise row.error(f"{column} is {text!r}; write a whole number, in plain digits")
    return int(number)


def _require_column(row: Row, column: str, meaning: str) -> None:
    if column not in row.values:
        raise row.error(f"the column {column} is missing, among {', '.join(list(row.values)[:20])}; {meaning}")
