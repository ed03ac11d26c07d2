"""How well scores agree with labels, and the calibration that makes them probabilities."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support

from exposure.models.relation.folder import Calibration

_BINS = 10


class Figures(NamedTuple):
    n: int
    precision: float
    recall: float
    f1: float
    accuracy: float
    ece: float
    """The expected calibration error, over ten equal ranges of the score."""

    @classmethod
    def of(cls, scores: Sequence[float], stated: Sequence[bool]) -> Self:
        score, truth = np.array(scores), np.array(stated)
        said = score >= 0.5
        precision, recall, f1, _ = precision_recall_fscore_support(truth, said, average="binary", zero_division=np.nan)
        excess = np.bincount(np.minimum(score * _BINS, _BINS - 1).astype(int), weights=score - truth)
        return cls(len(score), precision, recall, f1, float((said == truth).mean()), np.abs(excess).sum() / len(score))

    def __str__(self) -> str:
        return (
            f"n {self.n:,}, precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f}, "
            f"accuracy {self.accuracy:.3f}, ECE {self.ece:.3f}"
        )


def fit_calibration(log_odds: Sequence[float], stated: Sequence[bool]) -> Calibration:
    """Platt scaling, on rows that were not trained on. Scores that rank no better than chance stay as they are."""
    fit = LogisticRegression().fit(np.array(log_odds)[:, None], stated)
    slope, intercept = round(float(fit.coef_[0, 0]), 3), round(float(fit.intercept_[0]), 3)
    return Calibration(slope=slope, intercept=intercept) if slope > 0 else Calibration()
