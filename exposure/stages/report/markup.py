"""The templates and their filters, which the page shares with the sections that add HTML to it."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from exposure.rows import EvidenceRow
from exposure.stages.report.terms import term_of
from exposure.stages.report.wording import BASELINE_NAMES, counted, plain, whole
from exposure.stages.verify import ShardSet
from exposure.store.tables import one_of

# These limit what is shown of one item.
_MOST_PASSAGES, _MOST_CHARACTERS = 2, 2500
_NUMBER = r"[-+]?\d[\d,.]*%?"
_WITH_INTERVAL = re.compile(rf"({_NUMBER}(?: points)?) \(((?:under )?{_NUMBER} to (?:over )?{_NUMBER})\)")
_OF_A_PASSAGE = [
    *("item_id", "doc_id", "passage", "supported", "score", "rank"),
    *("subject_start", "subject_end", "object_start", "object_end"),
]


def macros() -> Any:
    """The macros of templates/macros.html, as functions that return HTML."""
    return environment().get_template("macros.html").module


def best_passages(shards: ShardSet, item_ids: Iterable[str]) -> Mapping[str, list[EvidenceRow]]:
    """The few passages to show for each item, by the verifier's score. An item with none has an empty list."""
    rows = shards.evidence(_OF_A_PASSAGE, f"{one_of('item_id', item_ids)} AND passage IS NOT NULL")
    found: dict[str, list[EvidenceRow]] = defaultdict(list)
    for row in rows.sort_by([("score", "descending"), ("rank", "ascending")]).to_pylist():
        if len(found[row["item_id"]]) < _MOST_PASSAGES:
            found[row["item_id"]].append(row)
    return found


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader("exposure.stages.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(number="{:,}".format, amount=_amount, plain=plain, counted=counted, term=term_of)
    jinja.filters.update(pieces=_pieces, figures=_figures, base64=lambda data: b64encode(data).decode())
    jinja.globals.update(baseline_names=BASELINE_NAMES)
    return jinja


def _amount(value: float | None) -> str:
    return "unknown" if value is None else whole(value)


def _figures(text: str) -> Iterator[tuple[str, str, str]]:
    """Splits a text into runs of words, each with the figure and the interval that follow it, if any do."""
    parts = [*_WITH_INTERVAL.split(text), "", ""]
    return zip(parts[::3], parts[1::3], parts[2::3], strict=True)


def _pieces(row: EvidenceRow) -> Iterator[tuple[str | None, str]]:
    """Splits the passage around its two names. Each piece comes with its role: "subject", "object" or None."""
    passage, position = (row["passage"] or "")[:_MOST_CHARACTERS], 0
    names = [(row["subject_start"], row["subject_end"], "subject"), (row["object_start"], row["object_end"], "object")]
    found = [(start, end, role) for start, end, role in names if start is not None and end is not None]
    for start, end, role in sorted(found):
        yield None, passage[position:start]
        yield role, passage[start:end]
        position = end
    yield None, passage[position:]
