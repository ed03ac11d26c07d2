"""Flattens the summary into tables. The page shows them, and each is also saved as CSV and as LaTeX."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, cast

from exposure.estimates import Estimate, percent, points, probability
from exposure.stages.report.display.aliases import accuracy_rows, trend_rows
from exposure.stages.report.display.changing_facts import changing_tables
from exposure.stages.report.display.corpora import corpus_tables
from exposure.stages.report.display.figures import NAMES, ZEROS, crossing, plain, share, tenths
from exposure.stages.report.display.groups import group_tables
from exposure.stages.report.display.languages import language_tables
from exposure.stages.report.display.summary import ModelSummary, Summary
from exposure.stages.report.display.training import training_tables
from exposure.stages.report.statistics.baselines import BASELINES
from exposure.stages.report.statistics.summary_types import Figures, StratumFigures, Trend

Cells = Mapping[str, object]
"""One row of a table, by column. A cell holds text, a number, an `Estimate` or a `HalfRecall`."""
_RATES = (
    *("accuracy", "judge", "coverage", "em", "abstained", "wrong_type", "rival", "copy", "other"),
    *("before", "after", "gained", "lost", "changed", "with_aliases", "without_aliases", "closed_book", "retrieved"),
    *("newest", "most_frequent", "another_object", "several_objects", "no_object"),
    "answer_in_passages",
)
_STYLES = (
    dict.fromkeys(_RATES, percent)
    | dict.fromkeys(("difference", "pooled", "within_relations"), points)
    | dict.fromkeys(("rank", "rank_by_chance"), tenths)
)


class Table(NamedTuple):
    name: str
    title: str
    rows: list[Cells]
    section: str = ""


def tables_of(summary: Summary) -> list[Table]:
    """Returns every table that has at least one row."""

    def each_model(rows_of: Callable[[ModelSummary], Iterable[Cells]]) -> list[Cells]:
        return [{"model": model["model"], **row} for model in summary["models"] for row in rows_of(model)]

    def nanoknow(part: Literal["splits", "buckets", "distractors"]) -> list[Cells]:
        return each_model(lambda model: model["nanoknow"][part])

    def aliases(part: Literal["strata", "dominant"]) -> list[Cells]:
        return [*summary["aliases"][part]] if summary["aliases"] else []

    headline = ("n", "correct", "accuracy", *BASELINES, "span_probability", "em", "judge", "coverage")
    changes: list[Cells] = [
        {**_pick(each, "before", "after"), **row} for each in summary["comparisons"] for row in each["strata"]
    ]
    by_relation = each_model(
        lambda m: (_pick(r, "relation", *headline, "half_recall") | r["errors"] for r in m["relations"])
    )
    sections: dict[str, list[tuple[str, str, Sequence[Cells]]]] = {
        "Recall": [
            (
                "strata",
                "Accuracy by support",
                each_model(lambda m: (_pick(r, "stratum", *headline, "answer_probability") for r in _strata(m))),
            ),
            ("trends", "Change in accuracy when exposure doubles", each_model(_trends)),
            ("relations", "Accuracy by relation", by_relation),
            ("ranking", "Ranking: the place of the right option", each_model(_ranking)),
            ("predictors", "Which measure predicts recall", each_model(_predictors)),
            ("buckets", "Accuracy by frequency bucket", nanoknow("buckets")),
            ("given_count_accuracy", "Accuracy by the counts that came with the items", each_model(_given_counts)),
            ("comparisons", "What changed, by the later model's support", changes),
        ],
        "Along the training run": [*training_tables(summary)],
        "Ways of asking": [
            ("variants", "Accuracy by kind of question, condition and protocol", each_model(_variants)),
            ("retrieval", "What retrieval adds", each_model(lambda m: m["retrieval"])),
            ("nanoknow", "Supported and unsupported items, by condition", nanoknow("splits")),
            (
                "distractors",
                "Accuracy by number of distractors and position of the true passage",
                nanoknow("distractors"),
            ),
        ],
        "Confidence and errors": [
            ("calibration", "Confidence and calibration", each_model(lambda m: _calibration(_strata(m), "stratum"))),
            (
                "relation_calibration",
                "Calibration by relation",
                each_model(lambda m: _calibration(m["relations"], "relation")),
            ),
            ("recalibration", "Confidence recalibrated without and with exposure", each_model(_recalibration)),
            ("errors", "Kinds of error, as shares of the wrong answers", each_model(_errors)),
            ("gaps", "Replies that lack an answer, a span or a confidence, by support", _gaps(summary)),
        ],
        "Parts of the corpus": [*corpus_tables(summary), *group_tables(summary.get("groups", []))],
        "Across languages": language_tables(summary),
        "Facts that change": changing_tables(summary),
        "How sure the counts are": [
            ("zeros", "Why items have support 0", each_model(lambda m: m["doubt"]["zeros"])),
            ("stratum_doubt", "Items that could lie in another stratum", each_model(_doubt)),
            ("given_counts", "The counts that came with the items, beside ours", summary["given_counts"]),
            ("aliases", "Facts with no aliases, by support", aliases("strata")),
            ("alias_accuracy", "Accuracy with and without aliases", list(accuracy_rows(summary))),
            ("alias_trends", "The trend with and without aliases", list(trend_rows(summary))),
            ("dominant_aliases", "Aliases that give most of a count", aliases("dominant")),
        ],
    }
    return [
        Table(name, title, list(rows), section)
        for section, tables in sections.items()
        for name, title, rows in tables
        if rows
    ]


def for_reading(table: Table) -> Table:
    """Drops the columns that would tell a reader nothing: figures that no row has data for, such as chance."""

    def is_idle(column: str) -> bool:
        return all(isinstance(cell := row[column], dict) and cell.get("n") == 0 for row in table.rows)

    columns = [column for column in table.rows[0] if column == "accuracy" or not is_idle(column)]
    return table._replace(rows=[_pick(row, *columns) for row in table.rows])


def as_text(column: str, value: Any) -> str:
    if column == "half_recall":
        return crossing(value)
    if isinstance(value, dict):
        if value.get("n") == 0 and column != "accuracy":
            return ""
        style = share if column.startswith(BASELINES) else _STYLES.get(column, probability)
        return style(cast(Estimate, value))
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.0f}" if value >= 100 else f"{value:.2g}"
    if column == "finding":
        return ZEROS[value]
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
            yield asked | _pick(row, "stratum", "n", "accuracy", *BASELINES, "em", "judge", "coverage") | spread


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


def _trends(model: ModelSummary) -> Iterator[Cells]:
    trends: list[tuple[str, Trend | dict[str, Estimate] | None]] = [
        ("support", model["trend"]),
        ("support, drawn from its intervals", model["trend"]["drawn"]),
        *((f"given {each['given_count']}", each["trend"]) for each in model["given_counts"]),
    ]
    for exposure, trend in trends:
        if trend and trend["pooled"]["n"]:
            yield {"exposure": exposure, "n": trend["pooled"]["n"], **_pick(trend, "pooled", "within_relations")}


def _ranking(model: ModelSummary) -> Iterator[Cells]:
    for row in model["ranking"]:
        sure = row["confidence"]
        cells = {column: cell for column, cell in row.items() if column != "confidence"}
        yield cells | {"option_probability": sure["mean"], **_pick(sure, "ece_equal_width", "auroc")}


def _given_counts(model: ModelSummary) -> Iterator[Cells]:
    return ({"given_count": each["given_count"], **row} for each in model["given_counts"] for row in each["strata"])


def _doubt(model: ModelSummary) -> Sequence[Cells]:
    strata = model["doubt"]["strata"]
    return strata if strata[-1]["items"] else []


def _gaps(summary: Summary) -> list[Cells]:
    found = [(model["model"], gap) for model in summary["models"] for gap in model["gaps"]]
    strata = dict.fromkeys(name for _, gap in found for name in gap["strata"])
    return [
        {"model": model, "lacks": plain(gap["lacks"]), **_pick(gap, "reason", "count", "of")}
        | {f"at_{name}": gap["strata"].get(name, 0) for name in strata}
        for model, gap in found
    ]
