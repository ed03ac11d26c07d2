"""Turns an estimate into a sentence if its interval supports one, and otherwise says how much data would."""

from collections.abc import Callable
from typing import NamedTuple

from exposure.estimates import Estimate, points, probability
from exposure.stages.report.statistics.sufficiency import Verdict, answers_needed, verdict_on

UNDECIDED = "There is not enough data"
# With this many answers, a rate is known to about 10 points, which is a start for any comparison.
FOR_A_START = 100
# Resampling fewer answers than this gives intervals that are too narrow to rest a finding on.
FEWEST_RESAMPLED = 20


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
    """Chooses the wording that the interval supports, and adds the figure. `whether` names the open question."""
    wordings = {"above": above, "below": below, "negligible": negligible}
    if (verdict := scale.verdict_on(effect)) in wordings:
        return f"{wordings[verdict]}: {scale.written(effect)}."
    figure = "" if effect["value"] is None else f": {scale.written(effect)}"
    return undecided(f"whether {whether}{figure}", effect, scale)


def undecided(question: str, effect: Estimate, scale: Scale) -> str:
    if needed := answers_needed(effect, scale.negligible):
        needed = max(needed, scale.fewest)
        return (
            f"{UNDECIDED} to tell {question}. That would take about {needed:,} answers, and there are {effect['n']:,}."
        )
    more = "" if effect["n"] >= FOR_A_START else f"about {FOR_A_START} answers or more, with "
    return f"{UNDECIDED} to tell {question}. That would take {more}both right and wrong answers at each exposure."
