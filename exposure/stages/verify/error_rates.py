"""How a verifier scores passages that state their item and passages that do not, in each band of the ranker."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict
from scipy.optimize import minimize
from scipy.special import expit, logit, ndtr

from exposure.arrays import Flags, Ints, Reals
from exposure.store.bands import BANDS

# A grade is a range of the verifier's scores. These are the edges between grades, in log-odds above the threshold.
_GRADE_EDGES = np.array([-3.0, -1.5, 0.0, 1.0, 2.0, 3.0])
GRADES = len(_GRADE_EDGES) + 1
FIRST_ACCEPTED = 3
# Where each band lies on the scale of the ranker's scores. The low bands are the widest.
_LEVELS = np.array([-5.3, -2.8, -1.5, -0.4, 0.5, 1.3, 1.9, 2.7])
# The search and the choice of passages were measured to lose about one in ten of the documents that state a fact.
_MISSED_FOR_FACTS = 0.1
SAMPLING_ONLY = "none"


def grades_of(scores: Reals, threshold: float) -> Ints:
    edges = expit(_GRADE_EDGES + logit(min(threshold, 1 - 1e-6)))
    edges[FIRST_ACCEPTED - 1] = threshold
    return np.searchsorted(np.sort(edges), scores, side="right")


class Curve(BaseModel):
    """An ordered probit model of the grades of one kind of passage."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    cuts: tuple[float, ...]
    slope: float
    """How much higher the scores lie with each band."""
    doubt: float
    """The standard error of the curve's position, which comes from the limited number of labels."""

    def chances(self, shifts: Reals) -> Reals:
        """The probability of each grade, for each band and each shift of the whole curve."""
        centres = self.slope * _LEVELS[:, None] + shifts
        return np.diff(ndtr(np.array(self.cuts) - centres[..., None]), prepend=0, append=1).clip(min=1e-9)

    def of_band(self, band: int) -> Self:
        """Returns a curve that gives every band the chances that this one gives `band`."""
        cuts = (np.array(self.cuts) - self.slope * _LEVELS[band]).round(3)
        return type(self)(cuts=tuple(cuts.tolist()), slope=0, doubt=self.doubt)

    def refitted(self, bands: Ints, grades: Ints, weights: Reals, firmness: float) -> Self:
        """Fits a curve to these passages, with this curve as a prior worth `firmness` passages spread evenly."""
        size = weights.sum() ** 2 / (weights**2).sum() if len(weights) else 0.0
        counts = firmness / BANDS * self.chances(np.zeros(1))[:, 0]
        np.add.at(counts, (bands, grades), weights * size / max(weights.sum(), 1e-9))

        def curve(values: Reals) -> Curve:
            cuts = np.cumsum([values[1], *np.exp(values[2:])]).round(10)
            return self.model_copy(update={"cuts": tuple(cuts.tolist()), "slope": float(values[0])})

        def cost(values: Reals) -> float:
            return float(-(counts * np.log(curve(values).chances(np.zeros(1))[:, 0])).sum())

        start = [self.slope, self.cuts[0], *np.log(np.diff(self.cuts))]
        limits = [(-1, 1), (-6, 6), *[(-6, 2)] * (len(self.cuts) - 1)]
        best = curve(minimize(cost, start, method="L-BFGS-B", bounds=limits).x)
        cuts = tuple(round(each, 3) for each in best.cuts)
        return type(self)(cuts=cuts, slope=round(best.slope, 3), doubt=round(1.5 / np.sqrt(size + firmness), 3))


class Labels(NamedTuple):
    """Verified passages whose truth is known. `weight` is how many verified passages each stands for."""

    band: Ints
    grade: Ints
    stated: Flags
    weight: Reals


class ErrorRates(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str
    """The name of these rates in the column `support.error_rates`."""
    statements: Curve
    strangers: Curve
    """Passages in which the two names meet by chance. The shipped rates give them the curve of the decoys."""
    decoys: Curve
    """Passages about both things that do not state the item."""
    lookalikes: Curve
    """Passages that the ranker takes for statements and that are none, such as denials.

    The shipped rates give them, in every band, the curve that decoys have in the lowest.
    """
    statement_bands: tuple[float, ...]
    """The share of statements in each band."""
    usual_share: float | None = None
    """The share of a study's own labelled passages that state their item."""
    missed: float = _MISSED_FOR_FACTS
    """How many statements the search loses for each one that it finds."""

    @classmethod
    def unmeasured(cls, statement_bands: Sequence[float], missed: float = _MISSED_FOR_FACTS) -> Self:
        """Where the fit starts for a verifier with no shipped rates: it is right nine times in ten, and mostly sure."""
        cuts = np.array([0.0, 0.7, 1.3, 1.5, 1.7, 2.0])
        wrong, right = (Curve(cuts=tuple(each.tolist()), slope=0, doubt=1) for each in (cuts, -cuts[::-1] + 0.2))
        return cls(
            source=SAMPLING_ONLY,
            statements=right,
            strangers=wrong,
            decoys=wrong,
            lookalikes=wrong,
            statement_bands=tuple(statement_bands),
            missed=missed,
        )

    def from_labels(self, labels: Labels, source: str) -> Self:
        """Refits the rates to a study's own labels. The old rates act as a weak prior, in case labels are few."""

        def refitted(curve: Curve, which: Flags) -> Curve:
            return curve.refitted(labels.band[which], labels.grade[which], labels.weight[which], firmness=4)

        return type(self)(
            source=source,
            statements=refitted(self.statements, labels.stated),
            strangers=refitted(self.strangers, ~labels.stated),
            decoys=refitted(self.decoys, ~labels.stated),
            lookalikes=refitted(self.lookalikes, ~labels.stated),
            statement_bands=self.statement_bands,
            missed=self.missed,
            usual_share=round(float(np.average(labels.stated, weights=labels.weight)), 3),
        )


class StudyRates(BaseModel):
    """The rates that correct each kind of item. Where they are None, the verdicts are taken as true."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    facts: ErrorRates | None = None
    questions: ErrorRates | None = None
