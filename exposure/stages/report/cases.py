"""Single questions and facts for the report: the table of questions, traced errors, and the data to add."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, cast

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.identity import key
from exposure.stages.report.display.page import ShownError, ShownQuestion
from exposure.stages.report.display.summary import TraceTotals
from exposure.stages.report.statistics.variants import rows_of, variants_of
from exposure.stages.verify import ShardSet
from exposure.store.records import ScoreRecord
from exposure.store.study import Study
from exposure.store.tables import one_of

_MOST_QUESTIONS = 3000
_MOST_ANSWERS, _MOST_PASSAGES, _MOST_TRACES = 12, 2, 100
_SHOWN = [
    "model",
    "protocol",
    "run",
    "answer",
    "right",
    "error_kind",
    "reason",
    "answer_probability",
    "span",
    "span_probability",
    "right_rank",
    "options",
]
_PASSAGE = [
    "item_id",
    "doc_id",
    "passage",
    "supported",
    "score",
    "rank",
    "subject_start",
    "subject_end",
    "object_start",
    "object_end",
]
Row = dict[str, Any]


def shown_questions(
    study: Study, shard_set: ShardSet, answers: Mapping[str, pd.DataFrame]
) -> tuple[list[ShownQuestion], int]:
    """A seeded sample of the questions, in random order so that the page may cut it short, and their total number."""
    everyone = pd.concat(rows[["question_id"]] for rows in answers.values())["question_id"].unique()
    chosen = sorted(everyone, key=lambda each: key(f"{study.settings.seed} {each}"))[:_MOST_QUESTIONS]
    given: dict[str, list[Row]] = defaultdict(list)
    for rows in answers.values():
        own = rows.loc[
            rows["question_id"].isin(chosen), ["question_id", "item_id", "kind", "condition", "support", *_SHOWN]
        ]
        for row in _records(own):
            given[row["question_id"]].append(row)
    item_ids = one_of("item_id", {rows[0]["item_id"] for rows in given.values()})
    items = {row["item_id"]: row for row in study.store.read("items", where=item_ids).to_pylist()}
    asked = {row["question_id"]: row for row in study.store.read("questions", where=item_ids).to_pylist()}
    passages, shown = _passages(shard_set, item_ids), []
    for question_id in chosen:
        first = given[question_id][0]
        item = items[first["item_id"]]
        question = asked.get(question_id, item)
        evidence = [] if first["kind"] == "invented" else passages[first["item_id"]][:_MOST_PASSAGES]
        shown.append(
            first
            | {
                "question": question["question"] or f"{item['subject']}, {item['relation']}?",
                "accepted": question["answers"],
            }
            | {"answers": given[question_id][:_MOST_ANSWERS], "evidence": evidence}
        )
    return cast(list[ShownQuestion], shown), len(everyone)


def traced_errors(study: Study, scored: ScoreRecord) -> tuple[list[TraceTotals], list[ShownError]]:
    """How many of each model's errors the corpus states or co-mentions, and the most confident errors with passages."""
    traced = study.records.current().get("trace")
    if traced is None or traced.answers != scored.answers:
        return [], []
    traces = study.store.read("traces").sort_by([("confidence", "descending"), ("claim_id", "ascending")]).to_pylist()
    totals: list[TraceTotals] = [
        {
            "model": model,
            "traced": len(own := [row for row in traces if row["model"] == model]),
            "stated": sum(bool(row["support"]) for row in own),
            "co_mentioned": sum(bool(row["lexical_so"]) and not row["support"] for row in own),
        }
        for model in sorted({row["model"] for row in traces})
    ]
    shown = sorted(traces, key=lambda row: not (row["support"] or row["lexical_so"]))[:_MOST_TRACES]
    passages = _passages(
        ShardSet(study.store.inside("errors"), []), one_of("item_id", {row["claim_id"] for row in shown})
    )
    return totals, [row | {"evidence": passages[row["claim_id"]][:_MOST_PASSAGES]} for row in shown]


def data_to_add(study: Study, shard_set: ShardSet, answers: Mapping[str, pd.DataFrame]) -> list[Row]:
    """For each model, the under-exposed items that it got wrong in most runs."""
    wrong = []
    for model, rows in answers.items():
        main = rows[rows_of(rows, variants_of(rows)[0]) & (rows["support"] < study.settings.report.under_exposed)]
        by_item = main.groupby("item_id").agg(
            right=("right", "mean"), support=("support", "first"), answer=("answer", "first")
        )
        wrong.append(by_item[by_item["right"] < 0.5].reset_index().assign(model=model))
    items = study.store.read("items", ["item_id", "subject", "relation", "object", "question"]).to_pandas()
    evidence = shard_set.evidence(["item_id", "doc_id", "rank"], "supported").sort_by("rank")
    documents = evidence.group_by("item_id", use_threads=False).aggregate([("doc_id", "list")])
    doc_ids = pd.DataFrame(
        {
            "item_id": documents["item_id"].to_pandas(),
            "doc_ids": pc.binary_join(documents["doc_id_list"], "|").to_pandas(),
        }
    )
    rows = pd.concat(wrong).merge(items, on="item_id").merge(doc_ids, on="item_id", how="left")
    return _records(rows.sort_values(["support", "item_id", "model"]).drop(columns="right"))


def _records(rows: pd.DataFrame) -> list[Row]:
    return pa.Table.from_pandas(rows, preserve_index=False).to_pylist()


def _passages(shard_set: ShardSet, where: str) -> Mapping[str, Sequence[Row]]:
    rows = shard_set.evidence(_PASSAGE, f"{where} AND passage IS NOT NULL")
    found = defaultdict(list)
    for row in rows.sort_by([("score", "descending"), ("rank", "ascending")]).to_pylist():
        found[row["item_id"]].append(row)
    return found
