"""Chooses the points of each plot. The same points are drawn, and saved as the plot's data."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from exposure.estimates import Estimate
from exposure.stages.ask.conditions import POSITIONS
from exposure.stages.report.display.figures import NAMES, plain
from exposure.stages.report.display.summary import ModelSummary
from exposure.stages.report.statistics.summary_types import Baselines

Models = Sequence[ModelSummary]
_BY_SUPPORT = "Documents that state the fact"
_MOST_GIVEN_COUNTS = 3


class Point(NamedTuple):
    panel: str
    model: str
    series: str
    """The name of the figure, such as `accuracy`, or of one of its baselines."""
    x: str | float
    y: Estimate


class Chart(NamedTuple):
    name: str
    caption: str
    x_label: str
    y_label: str
    points: list[Point]
    style: Literal["categories", "diagonal", "band"] = "categories"
    level: float | None = None
    """The height of a line that marks no effect."""


def charts_of(models: Models) -> list[Chart]:
    """Lists every plot that these models have data for."""
    by_support = "Support, counted with repeats" if any(model["training"] for model in models) else _BY_SUPPORT
    charts = [
        Chart(
            "strata",
            "Accuracy and confidence by the number of documents that state the fact.",
            by_support,
            "",
            [*_strata(models)],
        ),
        Chart(
            "learning",
            "Accuracy at the checkpoint before each model and at the model itself, by what was stated in between.",
            "",
            "Accuracy",
            [*_learning(models)],
        ),
        Chart(
            "recency",
            "Accuracy by the number of reads since the fact was last stated, in each stratum of exposure.",
            "Reads since last stated",
            "Accuracy",
            [*_recency(models)],
        ),
        Chart(
            "given_counts",
            "Accuracy by the counts that came with the items.",
            "Given count",
            "Accuracy",
            [*_given_counts(models)],
        ),
        Chart(
            "ranking",
            "The mean of 1 / rank of the right option, by support.",
            by_support,
            "Reciprocal rank",
            [*_ranking(models)],
        ),
        Chart(
            "retrieval",
            "The accuracy with retrieved passages, less that closed-book on the same questions.",
            by_support,
            "Gain in accuracy",
            [*_retrieval(models)],
            level=0,
        ),
        Chart(
            "reliability",
            "Accuracy against confidence, in ten bins. On the diagonal, a model is calibrated.",
            "Confidence",
            "Accuracy",
            [*_reliability(models)],
            "diagonal",
        ),
        Chart(
            "risk_coverage",
            "The share wrong among the most confident answers.",
            "Share answered",
            "Share wrong",
            [*_risk(models)],
            "band",
        ),
        Chart(
            "predictors",
            "How well each measure of exposure tells right answers from wrong ones.",
            "",
            "AUROC",
            [*_predictors(models)],
            level=0.5,
        ),
        Chart(
            "conditions",
            "Accuracy on supported items, by what the model is shown.",
            "",
            "Accuracy",
            [*_conditions(models)],
        ),
        Chart(
            "distractors",
            "Accuracy by the number of distractors, for each position of the true passage.",
            "Distractors",
            "Accuracy",
            [*_distractors(models)],
        ),
    ]
    return [chart for chart in charts if chart.points]


def _with_baselines(panel: str, model: ModelSummary, x: str, accuracy: Estimate, row: Baselines) -> Iterator[Point]:
    yield Point(panel, model["model"], "accuracy", x, accuracy)
    for name, baseline in (("chance", row["chance"]), ("commonest_answer", row["commonest_answer"])):
        if baseline["n"]:
            yield Point(panel, model["model"], name, x, baseline)


def _strata(models: Models) -> Iterator[Point]:
    for model in models:
        for row in model["strata"]:
            yield from _with_baselines("Accuracy", model, row["stratum"], row["accuracy"], row)
    leading = [(model, name) for model in models if (name := model["leading_confidence"])]
    panel = f"Mean {' or '.join(dict.fromkeys(NAMES[name] for _, name in leading))}"
    for model, name in leading:
        for row in model["strata"]:
            yield Point(panel, model["model"], NAMES[name], row["stratum"], row["confidence"][name]["mean"])


def _learning(models: Models) -> Iterator[Point]:
    for model in models:
        learning = model["training"] and model["training"]["learning"]
        for row in learning["groups"] if learning else ():
            if row["stratum"] == "all":
                yield Point(row["between"].capitalize(), model["model"], "accuracy", "before", row["before"])
                yield Point(row["between"].capitalize(), model["model"], "accuracy", "after", row["after"])


def _recency(models: Models) -> Iterator[Point]:
    recencies = [(model, own["recency"]) for model in models if (own := model["training"])]
    cells = [(model["model"], row) for model, recency in recencies if recency for row in recency["cells"]]
    shown = {row["stratum"] for _, row in cells if row["accuracy"]["value"] is not None}
    for name, row in cells:
        if row["stratum"] in shown:
            yield Point(f"Exposure {row['stratum']}", name, "accuracy", row["reads_since"], row["accuracy"])


def _given_counts(models: Models) -> Iterator[Point]:
    for model in models:
        for given in model["given_counts"][:_MOST_GIVEN_COUNTS]:
            for row in given["strata"][:-1]:
                yield from _with_baselines(given["given_count"], model, row["stratum"], row["accuracy"], row)


def _ranking(models: Models) -> Iterator[Point]:
    for model in models:
        for row in model["ranking"][:-1]:
            yield Point("", model["model"], "reciprocal_rank", row["stratum"], row["reciprocal_rank"])


def _retrieval(models: Models) -> Iterator[Point]:
    for model in models:
        for row in model["retrieval"][:-1]:
            yield Point("", model["model"], "difference", row["stratum"], row["difference"])


def _reliability(models: Models) -> Iterator[Point]:
    for model in models:
        for name, curves in model["curves"].items():
            for row in curves["reliability"]:
                yield Point(NAMES[name], model["model"], "accuracy", row["confidence"], row["accuracy"])


def _risk(models: Models) -> Iterator[Point]:
    for model in models:
        for name, curves in model["curves"].items():
            for row in curves["risk_coverage"]:
                yield Point(NAMES[name], model["model"], "risk", row["coverage"], row["risk"])


def _predictors(models: Models) -> Iterator[Point]:
    for model in models:
        for row in model["predictors"]:
            yield Point("", model["model"], "auroc", NAMES[row["measure"]], row["auroc"])


def _conditions(models: Models) -> Iterator[Point]:
    supported = [[row for row in model["nanoknow"]["splits"] if row["split"] == "supported"] for model in models]
    if any(len(rows) > 1 for rows in supported):
        for model, rows in zip(models, supported, strict=True):
            for row in rows:
                yield from _with_baselines("", model, plain(row["condition"]), row["em"], row)


def _distractors(models: Models) -> Iterator[Point]:
    for position in POSITIONS:
        for model in models:
            for row in model["nanoknow"]["distractors"]:
                if row["position"] == position:
                    yield from _with_baselines(position, model, str(row["distractors"]), row["em"], row)
