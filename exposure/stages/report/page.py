"""Renders the report as one HTML file that needs no network, with a searchable list of the questions."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any, TypedDict

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from exposure.identity import key
from exposure.items.questions import INVENTED
from exposure.rows import EvidenceRow
from exposure.stages.report.answers import as_records
from exposure.stages.report.context import Context
from exposure.stages.report.plots import Plot
from exposure.stages.report.tables import Table
from exposure.stages.report.wording import UNDECIDED
from exposure.stages.verify import ShardSet
from exposure.store.tables import one_of

MOST_BYTES = 9_500_000
_MOST_ROWS, _MOST_QUESTIONS = 400, 3000
# These limit what is shown of one question.
_MOST_ANSWERS, _MOST_PASSAGES, _MOST_CHARACTERS = 12, 2, 2500
_OF_A_QUESTION = ["question_id", "item_id", "kind", "condition", "support"]
_OF_AN_ANSWER = [
    *("model", "protocol", "answer", "right", "error_kind", "reason", "answer_probability"),
    *("span", "span_probability", "right_rank", "options"),
]
_OF_A_PASSAGE = [
    *("item_id", "doc_id", "passage", "supported", "score", "rank"),
    *("subject_start", "subject_end", "object_start", "object_end"),
]


class ShownQuestion(TypedDict):
    """One entry of the page's searchable list of questions."""

    item_id: str
    kind: str
    condition: str
    question: str
    accepted: list[str]
    support: float | None
    answers: list[dict[str, Any]]
    evidence: list[EvidenceRow]


def render_page(
    context: Context,
    summary: Mapping[str, Any],
    warnings: Sequence[str],
    tables: Sequence[Table],
    plots: Sequence[Plot],
    parts: Sequence[str],
) -> str:
    """Lists as many of the questions as fit within `MOST_BYTES`. `parts` has the HTML that sections add."""
    script = (files("exposure.stages.report") / "templates" / "search.js").read_text(encoding="utf-8")
    questions, total = _sample_of_questions(context)
    values = {
        "summary": summary,
        "warnings": warnings,
        "tables": [table.for_reading(_MOST_ROWS) for table in tables],
        "hidden": ["model"] if len(context.models) == 1 else [],
        "undecided": UNDECIDED,
        "cut": {table.name for table in tables if len(table.rows) > _MOST_ROWS},
        "plots": [(plot, b64encode(plot.files["svg"]).decode()) for plot in plots],
        "parts": parts,
        "total": total,
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "provenance": json.dumps(summary["provenance"], indent=1, ensure_ascii=False)[:200_000],
    }
    page = _environment().get_template("index.html")
    room, shown = MOST_BYTES - len(page.render(values, questions=[]).encode()), []
    as_html = macros().question
    for question in questions:
        html = as_html(question)
        if (room := room - len(html.encode())) < 0:
            break
        shown.append((-(question["support"] or 0), question["question"], html))
    return page.render(values, questions=[html for *_, html in sorted(shown)])


def macros() -> Any:
    """The macros of templates/macros.html, as functions that return HTML."""
    return _environment().get_template("macros.html").module


def best_passages(shards: ShardSet, item_ids: Iterable[str]) -> Mapping[str, list[EvidenceRow]]:
    """The few passages to show for each item, by the verifier's score. An item with none has an empty list."""
    rows = shards.evidence(_OF_A_PASSAGE, f"{one_of('item_id', item_ids)} AND passage IS NOT NULL")
    found: dict[str, list[EvidenceRow]] = defaultdict(list)
    for row in rows.sort_by([("score", "descending"), ("rank", "ascending")]).to_pylist():
        if len(found[row["item_id"]]) < _MOST_PASSAGES:
            found[row["item_id"]].append(row)
    return found


def _sample_of_questions(context: Context) -> tuple[list[ShownQuestion], int]:
    """A seeded sample of the questions, in random order so that the page may cut it short, and their total number."""
    everyone = pd.concat(model.answers[["question_id"]] for model in context.models)["question_id"].unique()
    chosen = sorted(everyone, key=lambda each: key(f"{context.study.settings.seed} {each}"))[:_MOST_QUESTIONS]
    answers = defaultdict(list)
    for model in context.models:
        rows = model.answers.loc[model.answers["question_id"].isin(chosen), [*_OF_A_QUESTION, *_OF_AN_ANSWER]]
        for row in as_records(rows):
            answers[row["question_id"]].append(row)
    item_ids = {rows[0]["item_id"] for rows in answers.values()}
    where, passages = one_of("item_id", item_ids), best_passages(context.chosen, item_ids)
    items = {row["item_id"]: row for row in context.store.read("items", where=where).to_pylist()}
    asked = {row["question_id"]: row for row in context.store.read("questions", where=where).to_pylist()}
    shown = []
    for question_id in chosen:
        first = answers[question_id][0]
        item = items[first["item_id"]]
        question = asked.get(question_id, item)
        shown.append(
            ShownQuestion(
                item_id=first["item_id"],
                kind=first["kind"],
                condition=first["condition"],
                question=question["question"] or f"{item['subject']}, {item['relation']}?",
                accepted=question["answers"],
                support=first["support"],
                answers=answers[question_id][:_MOST_ANSWERS],
                evidence=[] if first["kind"] == INVENTED else passages[first["item_id"]],
            )
        )
    return shown, len(everyone)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("exposure.stages.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, amount=_amount, pieces=_pieces)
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
