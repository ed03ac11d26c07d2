"""Reads `extract.aliases`, the user's table of names that stand for the same entity."""

from collections import defaultdict
from dataclasses import dataclass, field

from exposure.errors import ExposureError
from exposure.items.limits import CONTROL_CHARACTER
from exposure.items.readers import read_file_rows
from exposure.items.rows import ColumnCheck
from exposure.stages.extract.statements import alias_key


@dataclass(frozen=True)
class Aliases:
    names: dict[str, str] = field(default_factory=dict)
    """The user's name for the `alias_key` of each name and alias."""
    spellings: dict[str, list[str]] = field(default_factory=dict)
    """The aliases of each name, as written."""


def read_aliases(path: str | None) -> Aliases:
    if path is None:
        return Aliases()
    names: dict[str, str] = {}
    spellings: dict[str, list[str]] = defaultdict(list)
    columns = ColumnCheck()
    for row in read_file_rows("extract.aliases", path, frozenset(("name", "alias")), frozenset(("name", "aliases"))):
        columns.check(row, ("name", "alias", "aliases"))
        name, aliases = " ".join(row.required("name").split()), row.texts("alias") + row.texts("aliases")
        if not aliases:
            raise row.error("alias is missing or empty")
        spellings[name] += aliases
        for each in (name, *aliases):
            if CONTROL_CHARACTER.search(each):
                raise row.error(f"the name {each[:60]!r} has a control character, and would be found nowhere")
            if (other := names.setdefault(alias_key(each), name)) != name:
                raise row.error(f"{each} stands for both {other} and {name}")
    if not names:
        raise ExposureError(f"extract.aliases {path} holds no aliases")
    return Aliases(names, dict(spellings))
