"""Flattens the summary into tables. The page shows them, and each is also saved as a CSV file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, cast

from exposure.analysis.intervals import Estimate
from exposure.analysis.summary_types import Figures, StratumFigures
from exposure.report.aliases import accuracy_rows, trend_rows
from exposure.report.figures import NAMES, crossing, percent, points, probability
from exposure.report.summary import ModelSummary, Summary

Cells = Mapping[str, object]
"""One row of a table, by column. A cell holds text, a number, an `Estimate` or a `HalfRecall`."""
_RATES = frozenset(
    (
        *("accuracy", "judge", "coverage", "em", "abstained", "wrong_type", "rival", "copy", "other"),
        *("gained", "lost", "changed", "with_aliases", "without_aliases"),
    )
)


class Table(NamedTuple):
    name: str
    title: str
    rows: list[Cells]


def tables_of(summary: Summary) -> list[Table]:
    """Returns every table that has at least one row."""

    def each_model(rows_of: Callable[[ModelSummary], Iterable[Cells]]) -> list[Cells]:
        return [{"model": model["model"], **row} for model in summary["models"] for row in rows_of(model)]

    def nanoknow(part: Literal["splits", "buckets", "distractors"]) -> list[Cells]:
        return each_model(lambda model: model["nanoknow"][part])

    def aliases(part: Literal["strata", "dominant"]) -> list[Cells]:
        return [*summary["aliases"][part]] if summary["aliases"] else []

    headline = ("n", "correct", "accuracy", "judge", "coverage")
    changes: list[Cells] = [
        {**_pick(each, "before", "after"), **row} for each in summary["comparisons"] for row in each["strata"]
    ]
    tables = [
        Table(
            "strata",
            "Accuracy by support",
            each_model(lambda m: (_pick(r, "stratum", *headline, "answer_probability") for r in _strata(m))),
        ),
        Table("comparisons", "What changed, by the later model's support", changes),
        Table("nanoknow", "Supported and unsupported items, by condition", nanoknow("splits")),
        Table("buckets", "Accuracy by frequency bucket", nanoknow("buckets")),
        Table(
            "distractors", "Accuracy by number of distractors and position of the true passage", nanoknow("distractors")
        ),
        Table("variants", "Accuracy by kind of question, condition and protocol", each_model(_variants)),
        Table("errors", "Kinds of error, as shares of the wrong answers", each_model(_errors)),
        Table("calibration", "Confidence and calibration", each_model(lambda m: _calibration(_strata(m), "stratum"))),
        Table("predictors", "Which measure predicts recall", each_model(_predictors)),
        Table("aliases", "Facts with no aliases, by support", aliases("strata")),
        Table("alias_accuracy", "Accuracy with and without aliases", list(accuracy_rows(summary))),
        Table("alias_trends", "The trend with and without aliases", list(trend_rows(summary))),
        Table("dominant_aliases", "Aliases that give most of a count", aliases("dominant")),
        Table("recalibration", "Confidence recalibrated without and with exposure", each_model(_recalibration)),
        Table(
            "relations",
            "Accuracy by relation",
            each_model(
                lambda m: (_pick(r, "relation", *headline, "half_recall") | r["errors"] for r in m["relations"])
            ),
        ),
        Table(
            "relation_calibration",
            "Calibration by relation",
            each_model(lambda m: _calibration(m["relations"], "relation")),
        ),
    ]
    return [table for table in tables if table.rows]


def as_text(column: str, value: Any) -> str:
    if column == "half_recall":
        return crossing(value)
    if isinstance(value, dict):
        return (percent if column in _RATES else points if column == "difference" else probability)(
            cast(Estimate, value)
        )
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.2g}"
    return "" if value is None else NAMES.get(value, value) if column in ("confidence", "measure") else value


def as_numbers(rows: Sequence[Cells]) -> list[Cells]:
    """Spreads each estimate over four columns, for a CSV file: its value, its two bounds and its n."""

    def cells(column: str, value: Any) -> Cells:
        if not isinstance(value, dict):
            return {column: value}
        estimate = value.get("exposure", value)
        return {column: estimate["value"]} | {f"{column}_{part}": estimate[part] for part in ("low", "high", "n")}

    return [
        {name: cell for column, value in row.items() for name, cell in cells(column, value).items()} for row in rows
    ]


def _pick(row: Cells, *columns: str) -> dict[str, object]:
    return {column: row[column] for column in columns}


def _strata(model: ModelSummary) -> list[StratumFigures]:
    return [*model["strata"], model["overall"]]


def _variants(model: ModelSummary) -> Iterator[Cells]:
    for variant in model["variants"]:
        asked, runs = _pick(variant, "kind", "condition", "protocol"), variant["runs"]
        rows: list[Cells] = [*variant["strata"], {**variant, "stratum": "all"}]
        for row in rows:
            spread = {"runs": runs["n"], "variance_between_runs": runs["variance"] if row["stratum"] == "all" else None}
            yield asked | _pick(row, "stratum", "n", "accuracy", "judge", "coverage") | spread


def _errors(model: ModelSummary) -> Iterator[Cells]:
    return ({"stratum": row["stratum"], "wrong": row["n"] - row["correct"], **row["errors"]} for row in _strata(model))


def _calibration(rows: Sequence[Figures], group: str) -> Iterator[Cells]:
    for name in rows[0]["confidence"] if rows else ():
        for row in rows:
            figures = row["confidence"][name]
            yield {"confidence": name, **_pick(row, group), "n": figures["mean"]["n"], **figures}


def _predictors(model: ModelSummary) -> Iterator[Cells]:
    return (_pick(row, "measure", "auroc", "log_odds_per_doubling", "spearman") for row in model["predictors"])


def _recalibration(model: ModelSummary) -> Iterator[Cells]:
    return ({"confidence": name, **figures} for name, figures in model["recalibration"].items() if figures)
