"""The report as one HTML file that needs no network."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from exposure.report.plot import Plot
from exposure.report.tables import Table, as_text

MOST_BYTES = 9_500_000
_MOST_ROWS = 400
_MOST_CHARACTERS = 2500
Row = Mapping[str, Any]


def render_page(
    summary: Row,
    tables: Sequence[Table],
    plots: Sequence[Plot],
    questions: Sequence[Row],
    total: int,
    errors: Sequence[Row],
) -> str:
    """Holds as many of the questions as its size allows. `total` is the number that the study has."""
    environment = _environment()
    script = (files("exposure.report") / "templates" / "search.js").read_text(encoding="utf-8")
    values = {
        "summary": summary,
        "tables": [table._replace(rows=table.rows[:_MOST_ROWS]) for table in tables],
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
        loader=PackageLoader("exposure.report"),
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


def _pieces(row: Row) -> Iterator[tuple[str | None, str]]:
    """The passage in stretches, each with the role of the name that it is, if any."""
    passage, position = row["passage"][:_MOST_CHARACTERS], 0
    names = [(row[f"{role}_start"], row[f"{role}_end"], role) for role in ("subject", "object")]
    for start, end, role in sorted(name for name in names if name[0] is not None):
        yield None, passage[position:start]
        yield role, passage[start:end]
        position = end
    yield None, passage[position:]
