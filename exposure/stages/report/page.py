"""Renders the report as one HTML file that needs no network, with a searchable list of the questions."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from importlib.resources import files
from itertools import groupby
from typing import Any, NamedTuple, TypedDict
from urllib.parse import quote, urlencode

import pandas as pd

from exposure.identity import key
from exposure.items.item import title_of
from exposure.items.questions import INVENTED
from exposure.rows import EvidenceRow
from exposure.stages.report.answers import as_records
from exposure.stages.report.assembly import Report
from exposure.stages.report.context import Context
from exposure.stages.report.markup import best_passages, environment, macros
from exposure.stages.report.plots import Plot
from exposure.stages.report.resampling import BASELINES
from exposure.stages.report.tables import Cells, Table, pick
from exposure.stages.report.wording import UNDECIDED
from exposure.store.tables import one_of

MOST_BYTES = 9_500_000
_MOST_ROWS, _MOST_QUESTIONS = 400, 3000
_MOST_ANSWERS_TO_A_QUESTION = 12
_OF_A_QUESTION = ["question_id", "item_id", "kind", "condition", "support"]
_OF_AN_ANSWER = [
    *("model", "protocol", "answer", "right", "error_kind", "reason", "answer_probability"),
    *("span", "span_probability", "right_rank", "options"),
]
# The page shows these two tables open, with only these columns. They are whole among the other tables.
_MAIN_TABLES = ("strata", "relations")
_MAIN_COLUMNS = ("model", "stratum", "relation", "n", "correct", "accuracy", *BASELINES, "span_probability")


class Cell(NamedTuple):
    text: str
    is_figure: bool
    items: str | None
    """For a stratum or a relation, the query with which `exposure view` lists its items."""
    bar: float | None
    """For an accuracy, the share that its bar fills."""


class ShownTable(NamedTuple):
    table: Table
    columns: list[str]
    groups: list[tuple[object, list[list[Cell]]]]
    """The rows, under the name of their model if that is not one of the columns, and else under None."""
    is_cut: bool


class ShownQuestion(TypedDict):
    """One entry of the page's searchable list of questions."""

    item_id: str
    title: str
    kind: str
    condition: str
    question: str
    accepted: list[str]
    support: float | None
    answers: list[dict[str, Any]]
    evidence: list[EvidenceRow]


def render_page(
    context: Context, report: Report, summary: Mapping[str, Any], tables: Sequence[Table], plots: Sequence[Plot]
) -> str:
    """Lists as many of the questions as fit within `MOST_BYTES`."""
    script = (files("exposure.stages.report") / "templates" / "search.js").read_text(encoding="utf-8")
    questions, total = _sample_of_questions(context)
    openings, tiles = report.openings(), [tile for plot in plots for tile in plot.tiles]
    # The findings start with one group for each opening, which has already given their first sentences.
    said = [len(each.sentences) for each in openings] + [0] * len(summary["findings"])
    findings = [(each["about"], each["sentences"][n:]) for each, n in zip(summary["findings"], said, strict=False)]
    filled = [table for table in tables if table.filled_rows]
    values = {
        "summary": summary,
        "warnings": report.warnings(),
        "openings": openings,
        "basis": report.basis(),
        "findings": [(about, sentences) for about, sentences in findings if sentences],
        "undecided": UNDECIDED,
        "main_tile": tiles.pop(0) if tiles and tiles[0].plot == "strata" else None,
        "tiles": tiles,
        "legend": report.legend(),
        "main_tables": [
            _shown(context, _main_columns(table), by_model=True) for table in filled if table.name in _MAIN_TABLES
        ],
        "tables": [_shown(context, table) for table in filled],
        "parts": report.page_parts(),
        "total": total,
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "provenance": json.dumps(summary["provenance"], indent=1, ensure_ascii=False)[:200_000],
    }
    page = environment().get_template("index.html")
    room, shown = MOST_BYTES - len(page.render(values, questions=[]).encode()), []
    as_html = macros().question
    for question in questions:
        html = as_html(question)
        if (room := room - len(html.encode())) < 0:
            break
        shown.append((-(question["support"] or 0), question["question"], html))
    return page.render(values, questions=[html for *_, html in sorted(shown)])


def _main_columns(table: Table) -> Table:
    columns = [column for column in table.rows[0] if column in _MAIN_COLUMNS]
    return replace(table, rows=[pick(row, *columns) for row in table.rows])


def _shown(context: Context, table: Table, by_model: bool = False) -> ShownTable:
    """With `by_model`, a model's name heads its rows, which leaves room for the figures on a narrow screen."""
    rows, has_several = table.for_reading(_MOST_ROWS).rows, len(context.sound_models) > 1
    columns = [column for column in rows[0] if column != "model" or (has_several and not by_model)]
    groups = [
        (model, [[_cell(context, table, row, column) for column in columns] for row in own])
        for model, own in groupby(rows, lambda row: row["model"] if has_several and by_model else None)
    ]
    return ShownTable(table, columns, groups, len(table.filled_rows) > _MOST_ROWS)


def _cell(context: Context, table: Table, row: Cells, column: str) -> Cell:
    value: Any = row[column]
    text, items = table.text(column, value), None
    # The strata of a given count are not those of the support, and "all" is no stratum.
    if column == "relation" or (column == "stratum" and value != "all" and "given_count" not in row):
        model = row.get("model") or row.get("after") or (context.sound_models or context.models)[0].name
        items = urlencode({"model": model, column: value}, quote_via=quote)
    if column == "relation" and (relation := context.study.catalogue.find(value)) and relation.property == value:
        text = f"{relation.name} ({value})"
    is_figure = not isinstance(value, str)
    return Cell(text, is_figure, items, value["value"] if column == "accuracy" else None)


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
                title=title_of(item),
                kind=first["kind"],
                condition=first["condition"],
                question=question["question"] or f"{item['subject']}, {item['relation']}?",
                accepted=question["answers"],
                support=first["support"],
                answers=answers[question_id][:_MOST_ANSWERS_TO_A_QUESTION],
                evidence=[] if first["kind"] == INVENTED else passages[first["item_id"]],
            )
        )
    return shown, len(everyone)
