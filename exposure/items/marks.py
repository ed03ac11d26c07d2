"""Reads the audit sheets that people have marked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from exposure.errors import ExposureError
from exposure.items.files import read_file_rows
from exposure.items.rows import Row

_COLUMNS = frozenset(("id", "relation", "stratum", "population"))


@dataclass
class Marked:
    """One row of an audit. `population` is the number of rows of its relation and stratum from which it was drawn."""

    relation: str
    stratum: str
    population: int
    row: Row = field(compare=False)
    marks: dict[str, bool] = field(default_factory=dict)
    """The verdict of each marker. Every column that starts with "mark", in every sheet, is one marker."""


def read_marks(paths: Sequence[str]) -> list[Marked]:
    found: dict[str, Marked] = {}
    for path in dict.fromkeys(paths):
        seen = set()
        for row in read_file_rows("the sheet", path, _COLUMNS):
            row_id, population = row.required("id"), (row.optional("population") or "").removesuffix(".0")
            if row_id in seen:
                raise row.error(f"the id {row_id} is there twice")
            if not re.fullmatch("[1-9][0-9]*", population):
                raise row.error("population must be the whole number that was exported")
            seen.add(row_id)
            own = Marked(row.required("relation"), row.required("stratum"), int(population), row)
            first = found.setdefault(row_id, own)
            if (first.relation, first.stratum, first.population) != (
                own.relation,
                own.stratum,
                own.population,
            ):
                raise row.error("this row comes from another export than that of the same id in an earlier sheet")
            for column in row.values:
                if column.startswith("mark") and (mark := row.truth(column)) is not None:
                    first.marks[path if column == "mark" else f"{path}, {column}"] = mark
    if not any(row.marks for row in found.values()):
        raise ExposureError(f"{', '.join(paths)}: no row is marked; write yes or no in the column `mark`")
    return list(found.values())
