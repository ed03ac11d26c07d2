"""Tests whether knowing a fact's exposure improves a confidence, on subjects that the fit did not see."""

import numpy as np
from scipy.special import logit

from exposure.estimates import Estimate
from exposure.stages.report.statistics.calibration import auroc
from exposure.stages.report.statistics.resampling import Bootstrap

_FOLDS = 5
_MOST_ROWS_IN_A_FIT = 100_000


def recalibration(
    boot: Bootstrap, confidence: np.ndarray, support: np.ndarray, right: np.ndarray
) -> dict[str, Estimate] | None:
    """`gain` is how much lower the Brier score is with exposure than without. Returns None if no fit is possible."""
    from sklearn.linear_model import LogisticRegression

    known = ~np.isnan(confidence) & ~np.isnan(support)
    boot, confidence, right = boot.where(known), confidence[known], right[known]
    features = np.column_stack([logit(confidence.clip(1e-3, 1 - 1e-3)), np.log1p(support[known])])
    fold = boot.cluster % _FOLDS
    predicted = np.zeros((2, len(right)))
    for number in np.unique(fold):
        seen = np.random.default_rng(0).permutation(np.flatnonzero(fold != number))[:_MOST_ROWS_IN_A_FIT]
        if len(seen) < boot.min_n or len(np.unique(right[seen])) < 2:
            return None
        for width in (1, 2):
            model = LogisticRegression().fit(features[seen, :width], right[seen])
            predicted[width - 1, fold == number] = model.predict_proba(features[fold == number, :width])[:, 1]
    if not len(right):
        return None
    without, with_exposure = (predicted - right) ** 2
    return {
        "brier_raw": boot.mean((confidence - right) ** 2),
        "brier_without": boot.mean(without),
        "brier_with": boot.mean(with_exposure),
        "gain": boot.mean(without - with_exposure),
        "auroc_without": auroc(boot, predicted[0], right),
        "auroc_with": auroc(boot, predicted[1], right),
    }
