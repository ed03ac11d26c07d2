"""How sure the strata are: why an item has support 0, and how many items could lie in another stratum."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np
import pandas as pd

from exposure.estimates import Estimate
from exposure.stages.report.answers import numbers, rows_of
from exposure.stages.report.context import Model
from exposure.stages.report.resampling import BASELINES, Baselines, Sample
from exposure.stages.report.sections import Section, in_method, model_finding, model_key, model_table, note
from exposure.stages.report.tables import SURENESS_OF_COUNTS, Cells
from exposure.stages.verify import SAMPLING_ONLY
from exposure.store.readings import NOT_LISTED, NOT_RECORDED
from exposure.strata import Strata

_ZEROS = {
    "never_together": "the names never occur together",
    "all_read": "the names occur together, and all passages were read",
    "none_in_sample": "none found in a sample of the passages",
    "found_in_sample": "a sample suggests some, but too few to leave this stratum",
    NOT_LISTED: "the items came with no document",
    NOT_RECORDED: "the names occur together, and how many passages were read is not recorded",
}
_CORRECTED = "sampling and the verifier's errors, at the rates "
_COVERED = {
    "shipped": _CORRECTED + "that ship with Exposure, which were measured on other text",
    "audit": _CORRECTED + "found in marked audit sheets of this corpus",
    "llm": _CORRECTED + "found by an LLM's verdicts on a sample of this corpus",
    SAMPLING_ONLY: "sampling only, and not the verifier's errors",
}
_OF_SUPPORT = ["lexical_so", "support", "support_low", "support_high"]
_COLUMNS = ["item_id", "subject", "right", *BASELINES, "finding", "error_rates", *_OF_SUPPORT]


class Zero(Baselines):
    """The items that have support 0 for one reason."""

    finding: str
    items: int
    accuracy: Estimate


class StratumDoubt(TypedDict):
    """How many of a stratum's items have an interval of support that reaches into another stratum."""

    stratum: str
    items: int
    could_be_lower: int
    could_be_higher: int
    could_move: int
    without_interval: int


class Doubt(TypedDict):
    zeros: list[Zero]
    strata: list[StratumDoubt]
    """The last row is for all items of known support."""
    error_rates: dict[str, int]
    """The number of items, by the source of the verifier's error rates. With `none`, only sampling is covered."""


class Sureness(Section):
    @model_key("doubt", order=140)
    def figures(self, model: Model) -> Doubt:
        answers = model.answers.loc[rows_of(model.answers, model.asked), _COLUMNS]
        return doubt(answers, self.context.strata, self.context.min_n)

    @model_finding(order=60)
    def zeros_and_movers(self, model: Model) -> Iterator[str]:
        zeros, everything = self.figures(model)["zeros"], self.figures(model)["strata"][-1]
        of_all = f"of {everything['items']:,} items"
        if zeros:
            reasons = "; ".join(f"for {row['items']:,}, {_ZEROS[row['finding']]}" for row in zeros)
            yield f"Support is 0 for {sum(row['items'] for row in zeros):,} {of_all}: {reasons}."
        if everything["items"] and not everything["without_interval"]:
            yield f"By their intervals of support, {everything['could_move']:,} {of_all} could lie in another stratum."

    @note(order=30)
    def coverage(self) -> Iterator[str]:
        """Says what the intervals of support cover, which depends on the error rates that `verify` had."""
        if not self.context.has_support or not self.context.records["count"].is_of_a_corpus:
            return
        items: dict[str, int] = {}
        for model in self.context.models:
            for source, count in self.figures(model)["error_rates"].items():
                items[source] = max(count, items.get(source, 0))
        for source, count in items.items():
            start = f"For {count:,} items, the" if len(items) > 1 else "The"
            yield f"{start} intervals of support cover {_COVERED[source]}."

    @in_method(order=40)
    def coverage_in_method(self) -> Iterator[str]:
        return self.coverage()

    @note(order=50)
    def crowding(self) -> Iterator[str]:
        *_, top, everything = self.figures(self.context.models[-1])["strata"]
        if self.context.study.settings.report.equal_strata is None and 2 * top["items"] > everything["items"]:
            yield (
                f"{top['items']:,} of {everything['items']:,} items lie in the top stratum, {top['stratum']}. "
                "For strata that follow the data, run `exposure report report.equal_strata=5`."
            )

    @model_table(
        "zeros", "Why items have support 0", SURENESS_OF_COUNTS, order=810, styles={"finding": _ZEROS.__getitem__}
    )
    def zero_rows(self, model: Model) -> Sequence[Cells]:
        return self.figures(model)["zeros"]

    @model_table("stratum_doubt", "Items that could lie in another stratum", SURENESS_OF_COUNTS, order=820)
    def mover_rows(self, model: Model) -> Sequence[Cells]:
        strata = self.figures(model)["strata"]
        return strata if strata[-1]["items"] else []


def doubt(answers: pd.DataFrame, strata: Strata, min_n: int) -> Doubt:
    """`answers` are those of one way of asking, scored or not. Items of unknown support are left out."""
    answers = answers.dropna(subset="support")
    items = answers.drop_duplicates("item_id")
    zeros = answers[strata.number_of(numbers(answers, "support")) == 0]
    by_finding = Sample.of(zeros.assign(finding=_findings(zeros)), min_n).by("finding", _ZEROS)
    return {
        "zeros": [
            {
                "finding": name,
                "items": sample.column("item_id").nunique(),
                "accuracy": sample.rate("right"),
                **sample.where(~np.isnan(sample["right"])).baselines(),
            }
            for name, sample in by_finding.items()
            if len(sample)
        ],
        "strata": _movers(items, strata),
        "error_rates": items["error_rates"].astype(object).fillna(SAMPLING_ONLY).value_counts().to_dict(),
    }


def _findings(measures: pd.DataFrame) -> np.ndarray:
    """The column `finding`. For a row that lacks it, it is worked out from the counts and the interval."""
    together, support, low, high = (numbers(measures, name) for name in _OF_SUPPORT)
    is_sampled = high > low
    cases = {
        "never_together": together == 0,
        "all_read": high == low,
        "none_in_sample": is_sampled & (support == 0),
        "found_in_sample": is_sampled & (support > 0),
    }
    implied = np.select(list(cases.values()), list(cases), NOT_RECORDED)
    return np.where(measures["finding"].isna(), implied, measures["finding"].to_numpy(object))


def _movers(items: pd.DataFrame, strata: Strata) -> list[StratumDoubt]:
    support, low, high = (numbers(items, name) for name in ("support", "support_low", "support_high"))
    has_interval, own = ~np.isnan(low + high), strata.number_of(support)
    lower, higher = has_interval & (strata.number_of(low) < own), has_interval & (strata.number_of(high) > own)
    return [
        StratumDoubt(
            stratum=name,
            items=int(rows.sum()),
            could_be_lower=int(lower[rows].sum()),
            could_be_higher=int(higher[rows].sum()),
            could_move=int((lower | higher)[rows].sum()),
            without_interval=int((~has_interval)[rows].sum()),
        )
        for name, rows in strata.members(strata.of_all(support)).items()
    ]
