"""Learning and forgetting along a training run: an item's recall once it is seen, and as that moment recedes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NotRequired, TypedDict

import numpy as np
import pandas as pd

from exposure.estimates import Estimate, no_estimate, percent
from exposure.stages.answer import twins
from exposure.stages.report.answers import SAME_QUESTION, about_one_item, numbers
from exposure.stages.report.context import Model, Models
from exposure.stages.report.plots import Chart, Point
from exposure.stages.report.resampling import Sample, StratumAccuracy, ratio
from exposure.stages.report.sections import Section, model_finding, model_key, note, once, plot, table
from exposure.stages.report.sections.accuracy import Recall
from exposure.stages.report.tables import Cells, pick
from exposure.stages.report.wording import ACCURACY, TREND, claim, share
from exposure.store.readings import Reading
from exposure.strata import Strata

FIRST_SEEN, STILL_UNSEEN, NOT_SEEN_AGAIN, SEEN_AGAIN = "first seen", "still unseen", "not seen again", "seen again"
# Exposures count as equal if they lie within the same quarter of a doubling. That keeps 1 to 7 all apart.
_STEPS_IN_A_DOUBLING = 4
_RANGES_OF_AGE = 3
_HEADING = "Along the training run"


class BeforeAndAfter(TypedDict):
    between: str
    """What happened to these items between the two checkpoints."""
    stratum: str
    n: int
    before: Estimate
    after: Estimate
    difference: Estimate


class Learning(TypedDict):
    since: str
    """The model of the checkpoint before this one."""
    groups: list[BeforeAndAfter]
    gain_over_unseen: Estimate
    """The change in accuracy on items that were first seen, less the change on those that are still unseen."""
    same_weights_as: NotRequired[list[str]]
    """The earlier checkpoints that hold the very same weights, if there are any."""


class AccuracyByAge(StratumAccuracy):
    reads_since: str


class Recency(TypedDict):
    cells: list[AccuracyByAge]
    slope: Estimate
    """The change in accuracy when 1 + the reads since an item was last seen doubles, at equal exposure and relation."""


class TrainingSummary(TypedDict):
    """Where a model stands in its training run."""

    is_ordered: bool
    run: str | None
    reads: float
    step: int | None
    tokens: int | None
    learning: Learning | None
    """None if the report has no earlier checkpoint of the same run."""
    recency: Recency | None


class Training(Section):
    @model_key("training", order=190)
    def figures(self, model: Model) -> TrainingSummary | None:
        if (reading := model.reading) is None:
            return None
        own = TrainingSummary(
            is_ordered=reading.is_ordered,
            run=reading.run,
            reads=round(reading.reads, 6),
            step=reading.step,
            tokens=reading.tokens,
            learning=None,
            recency=None,
        )
        if reading.is_ordered:
            own["learning"] = self._learning(model)
            own["recency"] = recency(
                self._timed(model), reading.reads, self.context.strata, self._ages, self.context.min_n
            )
        return own

    @model_finding(order=50)
    def learning_and_forgetting(self, model: Model) -> Iterator[str]:
        if (own := self.figures(model)) is None:
            return
        if same := _same_weights(own):
            yield (
                f"This checkpoint has the same weights as {same}, so the learning curve says nothing about training "
                "here."
            )
        elif own["learning"]:
            yield from _learnt(own["learning"])
        if own["recency"] and own["reads"] > 1:
            each = "with each doubling of the reads since an item was last stated"
            yield claim(
                own["recency"]["slope"],
                TREND._replace(fewest=ACCURACY.fewest),
                "accuracy depends on how long ago an item was last stated, at equal exposure",
                *(f"At equal exposure, accuracy {verb} {each}" for verb in ("rises", "falls", "hardly changes")),
            )

    @note(order=140)
    def same_weights(self) -> Iterator[str]:
        for group in dict.fromkeys(tuple(sorted([name, *others])) for name, others in self._twins.items()):
            yield f"{' and '.join(group)} have the same weights, so nothing was learned between them."

    @table("checkpoints", "Accuracy at equal exposure, checkpoint by checkpoint", _HEADING, order=210)
    def checkpoint_rows(self, models: Models) -> Iterator[Cells]:
        checkpoints = self._checkpoints(models)
        units = [
            name for name in ("run", "step", "tokens") if any(dict(own)[name] is not None for _, own, _ in checkpoints)
        ]
        by_stratum: dict[str, list[Cells]] = defaultdict(list)
        for model, own, last_cell in checkpoints:
            place = {"model": model.name, "reads": f"{own['reads']:g}", **pick(own, *units)}
            for row in self.other(Recall).strata(model):
                by_stratum[row["stratum"]].append(place | pick(row, "stratum", "n", "accuracy") | last_cell)
        return (row for rows in by_stratum.values() for row in rows)

    @table(
        "learning",
        "Accuracy before and after, by what was stated between two checkpoints",
        _HEADING,
        order=220,
        styles={"before": percent, "after": percent},
    )
    def learning_rows(self, models: Models) -> Iterator[Cells]:
        for model, own, last_cell in self._checkpoints(models):
            if learnt := own["learning"]:
                yield from (
                    {"model": model.name, "since": learnt["since"], **row, **last_cell} for row in learnt["groups"]
                )

    @table("recency", "Accuracy by the reads since an item was last stated", _HEADING, order=230)
    def recency_rows(self, models: Models) -> Iterator[Cells]:
        for model, *_ in self._checkpoints(models):
            yield from ({"model": model.name, **row} for row in self._by_age(model) if row["n"])

    @plot("learning", order=20)
    def learning_chart(self, models: Models) -> Chart:
        dots = [
            Point(row["between"].capitalize(), model.name, "accuracy", when, accuracy)
            for model in models
            if (own := self.figures(model)) and own["learning"]
            for row in own["learning"]["groups"]
            if row["stratum"] == "all"
            for when, accuracy in (("before", row["before"]), ("after", row["after"]))
        ]
        caption = "Accuracy at the checkpoint before each model and at the model itself, by what was stated in between."
        return Chart("{}", caption, "", "Accuracy", dots)

    @plot("recency", order=30)
    def recency_chart(self, models: Models) -> Chart:
        cells = [(model, row) for model in models for row in self._by_age(model)]
        shown = {row["stratum"] for _, row in cells if row["accuracy"]["value"] is not None}
        dots = [
            Point(f"Exposure {row['stratum']}", model.name, "accuracy", row["reads_since"], row["accuracy"])
            for model, row in cells
            if row["stratum"] in shown
        ]
        caption = "Accuracy by the number of reads since the fact was last stated, in each stratum of exposure."
        return Chart("{}", caption, "Reads since last stated", "Accuracy", dots)

    @cached_property
    def _orders(self) -> dict[Model, Reading]:
        return {model: model.reading for model in self.context.models if model.reading and model.reading.is_ordered}

    @cached_property
    def _twins(self) -> dict[str, list[str]]:
        """For each model that has any, the others with its weights."""
        return twins(self.context.store, {model.name: model.revision for model in self.context.models})

    @cached_property
    def _ages(self) -> Strata:
        """All checkpoints share their ranges of age, so that they can be compared."""
        ages = [_ages_of(self._timed(model), order.reads) for model, order in self._orders.items()]
        return Strata.equally_full(np.concatenate(ages), _RANGES_OF_AGE)

    @once
    def _timed(self, model: Model) -> pd.DataFrame:
        """The model's main answers, each with the read in which its item was `last_seen`."""
        last_seen = model.measures.select(["item_id", "last_seen"]).to_pandas()
        return about_one_item(model.answers).merge(last_seen, "left", "item_id")

    def _learning(self, model: Model) -> Learning | None:
        """Compares a checkpoint with the last one before it whose answers do not look broken."""
        orders, context = self._orders, self.context
        earlier = [each for each, order in orders.items() if not each.breakage and order.leads_to(orders[model])]
        if not earlier:
            return None
        since = max(earlier, key=lambda each: orders[each].reads)
        answers = self._timed(since), self._timed(model)
        found = learning(*answers, since.name, orders[since].reads, context.strata, context.min_n)
        if same := [each.name for each in earlier if each.name in self._twins.get(model.name, ())]:
            found["same_weights_as"] = same
        return found

    def _by_age(self, model: Model) -> list[AccuracyByAge]:
        own = self.figures(model)
        return own["recency"]["cells"] if own and own["recency"] else []

    def _checkpoints(self, models: Models) -> list[tuple[Model, TrainingSummary, dict[str, str]]]:
        """The checkpoints in the order of training, each with its cell `same_weights_as` if any of them needs one."""
        found = [(model, own) for model in models if (own := self.figures(model)) and own["is_ordered"]]
        found.sort(key=lambda each: (each[1]["run"] or "", each[1]["reads"]))
        has_twins = any(_same_weights(own) for _, own in found)
        return [(model, own, {"same_weights_as": _same_weights(own)} if has_twins else {}) for model, own in found]


def learning(
    earlier: pd.DataFrame, later: pd.DataFrame, since: str, reads_before: float, strata: Strata, min_n: int
) -> Learning:
    """Compares two checkpoints' scored answers, which need each item's `support` and `last_seen`.

    Items that are still unseen show what the model gains anyway, as by learning the form of an answer.
    """
    both = later.merge(earlier[[*SAME_QUESTION, "right", "support"]], on=SAME_QUESTION, suffixes=("", "_before"))
    pairs = Sample.of(both.dropna(subset=["support", "support_before"]), min_n)
    was_seen, is_seen = (strata.number_of(pairs[name]) > 0 for name in ("support_before", "support"))
    is_recent = pairs["last_seen"] > reads_before
    groups = {
        FIRST_SEEN: ~was_seen & is_seen,
        STILL_UNSEEN: ~was_seen & ~is_seen,
        NOT_SEEN_AGAIN: was_seen & is_seen & ~is_recent,
        SEEN_AGAIN: was_seen & is_seen & is_recent,
    }
    figures = [
        BeforeAndAfter(
            between=name,
            stratum=stratum,
            n=len(sample),
            before=sample.rate("right_before"),
            after=sample.rate("right"),
            difference=sample.difference("right", "right_before"),
        )
        for name, group in groups.items()
        for stratum, sample in pairs.where(group).by_stratum(strata).items()
        if len(sample) and (name != STILL_UNSEEN or stratum == "all")
    ]
    gain = pairs.boot.difference_between(
        pairs["right"] - pairs["right_before"], groups[FIRST_SEEN], groups[STILL_UNSEEN]
    )
    return Learning(since=since, groups=figures, gain_over_unseen=gain)


def recency(answers: pd.DataFrame, reads: float, strata: Strata, ages: Strata, min_n: int) -> Recency:
    """`reads` is how far the model is in its order, and `ages` are the ranges of the reads since an item was seen."""
    answers = answers.assign(age=_ages_of(answers, reads)).dropna(subset="age")
    seen = Sample.of(answers.assign(range_of_age=ages.of_all(numbers(answers, "age"))), min_n)
    cells: list[AccuracyByAge] = [
        {"stratum": stratum, "reads_since": name, **sample.accuracy()}
        for stratum, in_stratum in seen.by("stratum", strata.names[1:]).items()
        for name, sample in in_stratum.by("range_of_age", ages.names).items()
    ]
    return Recency(cells=cells, slope=_slope_at_equal_exposure(seen))


def _ages_of(answers: pd.DataFrame, reads: float) -> np.ndarray:
    """The reads that the model has begun since it last saw each item. It is NaN for an item that it never saw."""
    return np.ceil(reads) - numbers(answers, "last_seen")


def _slope_at_equal_exposure(seen: Sample) -> Estimate:
    """An item that is seen more often was also seen more recently, so only like items are compared."""
    if not len(seen):
        return no_estimate(0)
    boot, x, y = seen.boot, np.log2(1 + seen["age"]), seen["right"]
    level = np.round(_STEPS_IN_A_DOUBLING * np.log2(np.maximum(np.floor(seen["support"] + 0.5), 1)))
    cell = seen.frame(["relation"]).assign(level=level).groupby(["relation", "level"], dropna=False).ngroup().to_numpy()
    n, of_x, of_y, of_xx, of_xy = (boot.sums(each, cell, cell.max() + 1) for each in (1, x, y, x * x, x * y))
    together, spread = (
        (products - np.nan_to_num(ratio(of_x * other, n))).sum(axis=0)
        for products, other in ((of_xy, of_y), (of_xx, of_x))
    )
    slope = boot.estimate(ratio(together, np.where(spread > 1e-9, spread, 0)))
    # If like items were all right or all wrong, the resamples agree on 0 and tell nothing of the doubt.
    is_flat = slope["value"] is not None and np.isclose(slope["low"] or 0, slope["high"] or 0)
    return no_estimate(slope["n"]) if is_flat else slope


def _same_weights(own: TrainingSummary) -> str:
    return " and ".join(own["learning"].get("same_weights_as", ())) if own["learning"] else ""


def _learnt(learnt: Learning) -> Iterator[str]:
    since, groups = learnt["since"], {row["between"]: row for row in learnt["groups"] if row["stratum"] == "all"}
    if (first := groups.get(FIRST_SEEN)) and first["after"]["value"] is not None:
        yield (
            f"On items first stated since {since} ({first['n']:,} answers), accuracy went "
            f"from {share(first['before'])} to {share(first['after'])}."
        )
        yield claim(
            learnt["gain_over_unseen"],
            ACCURACY,
            f"the items first stated since {since} gained more than those not yet stated",
            "They gained more than the items that are not yet stated",
            "They gained less than the items that are not yet stated",
            "They gained about as much as the items that are not yet stated",
        )
    if old := groups.get(NOT_SEEN_AGAIN):
        which = f"on items that were stated before {since} and did not come again"
        changes = (f"Accuracy {verb} {which}" for verb in ("rose", "fell", "hardly changed"))
        yield claim(old["difference"], ACCURACY, f"accuracy changed {which}", *changes)
