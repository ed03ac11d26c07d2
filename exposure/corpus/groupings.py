"""`corpus.group_by`: where each file takes the values from by which its documents are grouped."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import unquote

from exposure.corpus.expressions import GROUP_BY, columns_of

SITE, CORPUS = "site", "corpus"
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class Grouping(NamedTuple):
    """How one file gives the values for one entry of `corpus.group_by`. By default, none of its documents has one."""

    expression: str | None = None
    is_site: bool = False
    constant: str = ""
    missing: str | None = None
    """A column that the entry needs and that the file lacks."""

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(GROUP_BY, self.expression) if self.expression else ()


def columns_wanted(entry: str) -> tuple[str, ...]:
    return columns_of(GROUP_BY, _as_sql(entry))


def grouping_of(entry: str, path: str, columns: Collection[str], has_urls: bool) -> Grouping:
    """A column of the file comes first, then a folder such as dump=2024-10, and then the site in the URL."""
    if not (missing := [name for name in columns_wanted(entry) if name not in columns]):
        return Grouping(_as_sql(entry))
    folders = dict(unquote(part).split("=", 1) for part in posixpath.dirname(path).split("/") if "=" in part)
    if entry in folders:
        return Grouping(constant="" if folders[entry] == _NULL_PARTITION else folders[entry])
    if entry == SITE:
        return Grouping(is_site=True) if has_urls else Grouping(missing="url")
    return Grouping(missing=missing[0])


def _as_sql(entry: str) -> str:
    """A plain name is always a column, even if SQL has a keyword such as `group`, or would subtract in `top-level`."""
    return f"`{entry}`" if re.fullmatch(r"[\w-]+", entry) else entry
