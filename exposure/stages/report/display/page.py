"""Renders the report as one HTML file that needs no network."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any, TypedDict

from jinja2 import Environment, PackageLoader, StrictUndefined

from exposure.rows import EvidenceRow
from exposure.stages.report.display.claims import UNDECIDED
from exposure.stages.report.display.plot import Plot
from exposure.stages.report.display.summary import Summary
from exposure.stages.report.display.tables import Table, as_text, for_reading

MOST_BYTES = 9_500_000
_MOST_ROWS = 400
_MOST_CHARACTERS = 2500


class ShownAnswer(TypedDict):
    model: str
    protocol: str
    answer: str | None
    right: float | None
    error_kind: str | None
    reason: str | None
    answer_probability: float | None
    span: str | None
    span_probability: float | None
    right_rank: float | None
    options: float | None


class ShownQuestion(TypedDict):
    """One entry of the page's searchable list of questions."""

    item_id: str
    kind: str
    condition: str
    question: str
    accepted: list[str]
    support: float | None
    answers: list[ShownAnswer]
    evidence: list[EvidenceRow]


class ShownError(TypedDict):
    """A wrong answer that `trace` looked for in the corpus, with the passages that it found."""

    model: str
    question: str | None
    answer: str
    claimed: str
    confidence: float | None
    support: float | None
    lexical_so: int | None
    evidence: list[EvidenceRow]


def render_page(
    summary: Summary,
    tables: Sequence[Table],
    plots: Sequence[Plot],
    questions: Sequence[ShownQuestion],
    total: int,
    errors: Sequence[ShownError],
) -> str:
    """Lists as many of `questions` as fit within `MOST_BYTES`. `total` is the number of questions in the study."""
    environment = _environment()
    script = (files("exposure.stages.report.display") / "templates" / "search.js").read_text(encoding="utf-8")
    values = {
        "summary": summary,
        "tables": [for_reading(table._replace(rows=table.rows[:_MOST_ROWS])) for table in tables],
        "hidden": ["model"] if len(summary["models"]) == 1 else [],
        "undecided": UNDECIDED,
        "cut": {table.name for table in tables if len(table.rows) > _MOST_ROWS},
        "plots": [(plot, b64encode(plot.svg).decode()) for plot in plots],
        "errors": errors,
        "total": total,
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "provenance": json.dumps(summary["provenance"], indent=1, ensure_ascii=False)[:200_000],
    }
    page = environment.get_template("index.html")
    parts: Any = environment.get_template("parts.html").module
    room, shown = MOST_BYTES - len(page.render(values, questions=[]).encode()), []
    for question in questions:
        html = parts.question(question)
        if (room := room - len(html.encode())) < 0:
            break
        shown.append((-(question["support"] or 0), question["question"], html))
    return page.render(values, questions=[html for *_, html in sorted(shown)])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("exposure.stages.report.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, amount=_amount, pieces=_pieces)
    environment.globals.update(as_text=as_text)
    return environment


def _amount(value: float | None) -> str:
    return "unknown" if value is None else f"{value:,.1f}".removesuffix(".0")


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
