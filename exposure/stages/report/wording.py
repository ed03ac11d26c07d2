"""Words an estimate as a claim if its interval supports one, and otherwise says that the question is open."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from exposure.estimates import NOT_ENOUGH, Estimate, points, probability

UNDECIDED = "There is not enough data"
# Resampling fewer answers than this gives intervals that are too narrow to rest a finding on.
FEWEST_RESAMPLED = 20
BASELINE_NAMES = {"chance": "chance", "commonest_answer": "the relation's commonest answer"}
MEASURE_NAMES = {
    "support": "support",
    "lexical_sro": "documents with names and relation",
    "lexical_so": "documents with both names",
    "subject_frequency": "documents with the subject",
    "popularity": "given popularity",
}

Verdict = Literal["above", "below", "negligible", "undecided"]


class Scale(NamedTuple):
    """How an effect is written, and the size under which it is too small to be worth more data."""

    written: Callable[[Estimate], str]
    negligible: float
    fewest: int = FEWEST_RESAMPLED

    def verdict_on(self, effect: Estimate) -> Verdict:
        return verdict_on(effect, self.negligible) if effect["n"] >= self.fewest else "undecided"


ACCURACY, TREND = Scale(points, 0.02), Scale(points, 0.01, fewest=0)
AUROC, BRIER = Scale(probability, 0.02), Scale(probability, 0.005)


def claim(effect: Estimate, scale: Scale, whether: str, above: str, below: str, negligible: str) -> str:
    """Chooses the wording that the interval supports, and adds the figure.

    `above`, `below` and `negligible` are the sentences for an effect above 0, below 0 and too small to matter.
    `whether` ends the sentence "There is not enough data to tell whether".
    """
    wordings = {"above": above, "below": below, "negligible": negligible}
    if (verdict := scale.verdict_on(effect)) in wordings:
        return f"{wordings[verdict]}: {scale.written(effect)}."
    figure = "" if effect["value"] is None or effect["n"] < scale.fewest else f": {scale.written(effect)}"
    return undecided(f"whether {whether}{figure}")


def undecided(question: str) -> str:
    return f"{UNDECIDED} to tell {question}."


def is_undecided(sentence: str) -> bool:
    return sentence.startswith(UNDECIDED)


def best_of(areas: Mapping[str, Estimate], among: str) -> Iterator[str]:
    """Names the measure with the highest AUROC, but only if its interval is clear of one half and of all the others."""
    known = [name for name in areas if areas[name]["value"] is not None]
    known.sort(key=lambda name: -(areas[name]["value"] or 0))
    if not known or ((best := areas[known[0]])["low"] or 0) <= 0.5 or best["n"] < AUROC.fewest:
        return
    first, tells = known[0], "right answers from wrong ones"
    if not (rival := next((name for name in known[1:] if not is_clear(gap_between(best, areas[name]))), None)):
        yield f"Of {among}, the best at telling {tells} is {first}, with an AUROC of {probability(best)}."
    elif AUROC.verdict_on(gap_between(best, areas[rival])) == "negligible":
        yield f"Of {among}, {first} and {rival} tell {tells} about equally well: AUROC {probability(best)}."
    else:
        figures = f"the AUROC is {probability(best)} for {first}, and {probability(areas[rival])} for {rival}"
        yield undecided(f"which of {among} best tells {tells}: {figures}")


def verdict_on(effect: Estimate, negligible: float) -> Verdict:
    """Tells whether the whole interval lies above 0, below 0, or within `negligible` of it."""
    low, high = effect["low"], effect["high"]
    if low is None or high is None:
        return "undecided"
    if low > 0 or high < 0:
        return "above" if low > 0 else "below"
    return "negligible" if max(-low, high) <= negligible else "undecided"


def is_clear(effect: Estimate) -> bool:
    """Whether the interval excludes 0."""
    return verdict_on(effect, 0) in ("above", "below")


def gap_between(one: Estimate, other: Estimate) -> Estimate:
    """Subtracts one known estimate from another. The interval excludes 0 only if theirs do not overlap."""
    value, low, high = (
        (mine or 0) - (theirs or 0)
        for mine, theirs in ((one["value"], other["value"]), (one["low"], other["high"]), (one["high"], other["low"]))
    )
    return Estimate(n=max(one["n"], other["n"]), value=value, low=low, high=high)


def share(estimate: Estimate) -> str:
    """A baseline is shown without its interval, so that it does not crowd the accuracy beside it."""
    return "" if estimate["value"] is None else f"{estimate['value']:.1%}"


def tenths(estimate: Estimate) -> str:
    if estimate["value"] is None:
        return NOT_ENOUGH
    return f"{estimate['value']:,.1f} ({estimate['low']:,.1f} to {estimate['high']:,.1f})"


def whole(documents: float) -> str:
    """An estimated number of documents, rounded as the strata round it."""
    return f"{math.floor(documents + 0.5):,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def plain(name: str) -> str:
    return name.replace("_", " ")


def revision_in_words(revision: str | None) -> str | None:
    return revision and f"revision {revision[:12]}"
