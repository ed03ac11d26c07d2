"""Each model's accuracy: overall, by stratum, by relation and by the way of asking, with the kinds of its errors."""

from collections.abc import Iterator
from typing import TypedDict, cast

import numpy as np
import rich.table
from rich import box

from exposure.estimates import NOT_ENOUGH, Estimate, no_estimate, percent
from exposure.language.answers import ERROR_KINDS
from exposure.stages.report.answers import VARIANT
from exposure.stages.report.context import Model, Models
from exposure.stages.report.fits import logistic
from exposure.stages.report.plots import Chart, Point, support_label, with_baselines
from exposure.stages.report.resampling import BASELINES, Accuracy, Bootstrap, Sample, ratio
from exposure.stages.report.sections import (
    Section,
    headline,
    in_terminal,
    model_finding,
    model_key,
    model_table,
    once,
    plot,
)
from exposure.stages.report.sections.confidence import CONFIDENCES, Calibrations, Confidence
from exposure.stages.report.sections.left_out import Omissions
from exposure.stages.report.sections.trends import Trends, leading_trend
from exposure.stages.report.tables import (
    CONFIDENCE_AND_ERRORS,
    RECALL,
    WAYS_OF_ASKING,
    Cells,
    Styles,
    pick,
    print_rows,
    short_name,
)
from exposure.stages.report.wording import (
    ACCURACY,
    BASELINE_NAMES,
    claim,
    gap_between,
    is_clear,
    share,
    verdict_on,
    whole,
)
from exposure.strata import UNKNOWN
from exposure.terminal import plain_console

_HEADLINE = ("n", "correct", "accuracy", *BASELINES, "span_probability", "em", "judge", "coverage")
_ERROR_STYLES: Styles = dict.fromkeys(ERROR_KINDS, percent)


class Marks(Accuracy):
    correct: int
    em: Estimate
    judge: Estimate
    coverage: Estimate


class Figures(Marks):
    """Every figure for one group of answers."""

    em_verbatim: Estimate
    em_strict: Estimate
    f1: Estimate
    answer_probability: Estimate
    sequence_probability: Estimate
    span_probability: Estimate
    errors: dict[str, Estimate]
    """By kind of error, as shares of the wrong answers."""
    confidence: Calibrations


class StratumMarks(Marks):
    stratum: str


class StratumFigures(Figures):
    stratum: str


class HalfRecall(TypedDict):
    """The support at which half of the answers are right. Where there is none, `reason` says why."""

    exposure: Estimate
    range: list[float] | None
    """The least and the most support that was observed."""
    reason: str | None


class RelationFigures(Figures):
    relation: str
    half_recall: HalfRecall


class Runs(TypedDict):
    n: int
    mean: float | None
    variance: float | None


class VariantAccuracy(Marks):
    """The accuracy for one way of asking."""

    kind: str
    condition: str
    protocol: str
    runs: Runs
    strata: list[StratumMarks]


def half_recall(boot: Bootstrap, support: np.ndarray, right: np.ndarray) -> HalfRecall:
    """Finds the support at which a logistic curve in log(1 + support) crosses one half.

    A crossing or a bound outside the observed range of support would be a guess, so it is not given.
    """
    known = ~np.isnan(support)
    boot, support, right = boot.where(known), support[known], right[known]
    result: HalfRecall = {"exposure": no_estimate(len(right)), "range": None, "reason": "not enough data"}
    if len(right) < boot.min_n or len(np.unique(support)) < 2 or len(np.unique(right)) < 2:
        return result
    least, most = result["range"] = [float(support.min()), float(support.max())]
    (intercept,), slope = logistic(boot, np.log1p(support), right, np.zeros(len(right), int))
    # A resample whose curve does not rise is placed below the range if it starts above one half, and else far above.
    crossing = np.where(slope > 0, ratio(-intercept, slope), np.where(intercept > 0, -1, 50))
    found = boot.estimate(np.expm1(crossing.clip(-1, 50)))
    if found["value"] is None or np.isnan(slope[0]):
        return result
    if slope[0] <= 0 or not least <= found["value"] <= most:
        above = "above half at the least exposure" if found["value"] < least else "below half at the most exposure"
        return result | {"reason": "recall does not rise with exposure" if slope[0] <= 0 else above}
    low, high = (end if end is not None and least <= end <= most else None for end in (found["low"], found["high"]))
    return result | {"exposure": Estimate(n=found["n"], value=found["value"], low=low, high=high), "reason": None}


def crossing(half_recall: HalfRecall) -> str:
    if half_recall["reason"] or half_recall["range"] is None:
        return half_recall["reason"] or NOT_ENOUGH
    found, (least, most) = half_recall["exposure"], half_recall["range"]
    if (value := found["value"] or 0) < 1:
        return "under 1"
    low = f"under {whole(max(least, 1))}" if found["low"] is None else whole(found["low"])
    high = f"over {whole(most)}" if found["high"] is None else whole(found["high"])
    return f"{whole(value)} ({low} to {high})"


class Recall(Section):
    @once
    def by_stratum(self, model: Model) -> list[StratumFigures]:
        """The last row is for all strata together."""
        calibrations = self.other(Confidence).by_stratum(model)
        return [
            {"stratum": name, **_figures(sample, calibrations[name])}
            for name, sample in self.context.by_stratum(model, model.main).items()
        ]

    @model_key("overall", order=10)
    def overall(self, model: Model) -> StratumFigures:
        return self.by_stratum(model)[-1]

    @model_key("strata", order=20)
    def strata(self, model: Model) -> list[StratumFigures]:
        return self.by_stratum(model)[:-1]

    @model_key("relations", order=30)
    def relations(self, model: Model) -> list[RelationFigures]:
        calibrations = self.other(Confidence).by_relation(model)
        return [
            {
                "relation": name,
                "half_recall": half_recall(sample.boot, sample["support"], sample["right"]),
                **_figures(sample, calibrations[name]),
            }
            for name, sample in model.main.by("relation").items()
        ]

    @model_key("variants", order=40)
    def variants(self, model: Model) -> list[VariantAccuracy]:
        found: list[VariantAccuracy] = []
        for variant in model.variants:
            sample = model.scored.asked(variant)
            *strata, _ = self.context.by_stratum(model, sample).items()
            by_run = sample.frame(["run", "right"]).groupby("run")["right"].mean()
            found.append(
                {
                    "kind": variant.kind,
                    "condition": variant.condition,
                    "protocol": variant.protocol,
                    **_marks(sample),
                    "runs": {
                        "n": len(by_run),
                        "mean": float(by_run.mean()) if len(by_run) else None,
                        "variance": float(by_run.var()) if len(by_run) > 1 else None,
                    },
                    "strata": [{"stratum": name, **_marks(own)} for name, own in strata],
                }
            )
        return found

    @model_key("half_recall", order=70)
    def half(self, model: Model) -> HalfRecall:
        return half_recall(model.main.boot, model.main["support"], model.main["right"])

    @model_key("over_baselines", order=120)
    def over_baselines(self, model: Model) -> dict[str, Estimate]:
        """The accuracy less each baseline, paired by answer."""
        return {name: model.main.difference("right", name) for name in BASELINES}

    @headline(order=10)
    def accuracy(self, model: Model) -> Iterator[str]:
        overall, items = self.overall(model), self.other(Omissions).figures(model)
        names = BASELINE_NAMES | ({} if self.relations(model) else {"commonest_answer": "the commonest answer"})
        beside = " and ".join(f"{share(each)} for {names[name]}" for name, each in self._baselines(model).items())
        against = beside and f", against {beside}"
        missing = items["items"] - items["items_scored"]
        without = f"; that leaves out {missing:,} of the {items['items']:,} items" * bool(missing)
        it = "In ranking it" if model.is_ranked else "It"
        yield f"{it} is right in {percent(overall['accuracy'])} of {overall['n']:,} answers{against}{without}."

    @headline(order=40)
    def against_baselines(self, model: Model) -> Iterator[str]:
        if known := self._baselines(model):
            lead = self.over_baselines(model)[max(known, key=lambda name: known[name]["value"] or 0)]
            name = "the baseline" if len(known) == 1 else "the higher baseline"
            wordings = (f"It {verb} {name}" for verb in ("beats", "falls short of", "is level with"))
            yield claim(lead, ACCURACY, f"it beats {name}", *wordings)

    def _baselines(self, model: Model) -> dict[str, Estimate]:
        overall = self.overall(model)
        both = {"chance": overall["chance"], "commonest_answer": overall["commonest_answer"]}
        return {name: each for name, each in both.items() if each["value"] is not None}

    @model_finding(order=30)
    def rare_against_frequent(self, model: Model) -> Iterator[str]:
        known = [
            row for row in self.strata(model) if row["accuracy"]["value"] is not None and row["stratum"] != UNKNOWN
        ]
        if len(known) > 1 and is_clear(gap_between(known[-1]["accuracy"], known[0]["accuracy"])):
            least, most = (f"{percent(row['accuracy'])} at support {row['stratum']}" for row in (known[0], known[-1]))
            it = "Over all relations together, it" if len(self.relations(model)) > 1 else "It"
            yield f"{it} is right in {least}, and in {most}."
        half, trend = self.half(model), self.other(Trends).by_support(model)
        # The curve is fitted over all relations, so it is quoted only if the trend also holds within them.
        rises = all(verdict_on(trend[name], 0) == "above" for name in ("pooled", leading_trend(trend)))
        if rises and None not in half["exposure"].values() and (half["exposure"]["value"] or 0) >= 1:
            yield f"Recall reaches one half at a support of {crossing(half)}."

    @model_table("strata", "Accuracy by support", RECALL, order=110)
    def strata_rows(self, model: Model) -> Iterator[Cells]:
        return (pick(row, "stratum", *_HEADLINE, "answer_probability") for row in self.by_stratum(model))

    @model_table(
        "relations", "Accuracy by relation", RECALL, order=130, styles={"half_recall": crossing, **_ERROR_STYLES}
    )
    def relation_rows(self, model: Model) -> Iterator[Cells]:
        return (pick(row, "relation", *_HEADLINE, "half_recall") | row["errors"] for row in self.relations(model))

    @model_table("variants", "Accuracy by kind of question, condition and protocol", WAYS_OF_ASKING, order=310)
    def variant_rows(self, model: Model) -> Iterator[Cells]:
        for variant in self.variants(model):
            asked, runs = pick(variant, *VARIANT), variant["runs"]
            rows: list[Cells] = [*variant["strata"], {**variant, "stratum": "all"}]
            for row in rows:
                variance = runs["variance"] if row["stratum"] == "all" else None
                figures = pick(row, "stratum", "n", "accuracy", *BASELINES, "em", "judge", "coverage")
                yield asked | figures | {"runs": runs["n"], "variance_between_runs": variance}

    @model_table(
        "errors",
        "Kinds of error, as shares of the wrong answers",
        CONFIDENCE_AND_ERRORS,
        order=440,
        styles=_ERROR_STYLES,
    )
    def error_rows(self, model: Model) -> Iterator[Cells]:
        for row in self.by_stratum(model):
            yield {"stratum": row["stratum"], "wrong": row["n"] - row["correct"], **row["errors"]}

    @plot("strata", order=10)
    def strata_chart(self, models: Models) -> Chart:
        dots: list[Point] = []
        for model in models:
            for row in self.strata(model):
                dots += with_baselines("Accuracy", model, row["stratum"], row["accuracy"], row)
        leading = [(model, name) for model in models if (name := self.other(Confidence).leading(model))]
        panel = f"Mean {' or '.join(dict.fromkeys(CONFIDENCES[name].term for _, name in leading))}"
        dots += [
            Point(panel, model.name, CONFIDENCES[name].term, row["stratum"], row["confidence"][name]["mean"])
            for model, name in leading
            for row in self.strata(model)
        ]
        caption = "Answers are grouped by their item's support."
        if any(len(self.relations(model)) > 1 for model in models):
            caption += " Relations are mixed here, so a rise may also come from differences between them."
        return Chart("{} by support", caption, support_label(models), "", dots, labels={panel: "Mean confidence"})

    @in_terminal(order=10)
    def print_accuracy(self, model: Model) -> None:
        leading = self.other(Confidence).leading(model)
        baselines = [name for name in BASELINES if dict(self.overall(model))[name] != no_estimate(0)]
        headings = ["support", "n", "right", "accuracy (95%)", *map(short_name, baselines)]
        headings += ["confidence"] if leading else []
        columns = (rich.table.Column(each, justify="right", no_wrap=each == "accuracy (95%)") for each in headings)
        grid = rich.table.Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for row in (each for each in self.by_stratum(model) if each["n"] or each["stratum"] == "all"):
            figures = [percent(row["accuracy"]), *(share(cast(Estimate, dict(row)[name])) for name in baselines)]
            figures += [share(row["confidence"][leading]["mean"])] if leading else []
            grid.add_row(row["stratum"], f"{row['n']:,}", f"{row['correct']:,}", *figures)
        plain_console().print(grid)
        if len(variants := self.variants(model)) > 1:
            print_rows([pick(row, *VARIANT, "n", "accuracy", *BASELINES) for row in variants])


def _marks(sample: Sample) -> Marks:
    return {
        "n": len(sample),
        "correct": round(sample["right"].sum()),
        "accuracy": sample.rate("right"),
        "em": sample.rate("em"),
        "judge": sample.rate("judge"),
        "coverage": sample.boot.rate(1 - sample["abstained"]),
        **sample.baselines(),
    }


def _figures(sample: Sample, calibrations: Calibrations) -> Figures:
    wrong = sample.where(sample["right"] == 0)
    kinds = wrong.column("error_kind")
    return {
        **_marks(sample),
        "em_verbatim": sample.rate("em_verbatim"),
        "em_strict": sample.rate("em_strict"),
        "f1": sample.mean("f1"),
        "answer_probability": sample.mean("answer_probability"),
        "sequence_probability": sample.mean("sequence_probability"),
        "span_probability": sample.mean("span_probability"),
        "errors": {kind: wrong.boot.rate((kinds == kind).to_numpy(float)) for kind in ERROR_KINDS},
        "confidence": calibrations,
    }
