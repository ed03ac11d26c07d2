"""How well verdicts agree with labels."""

from collections.abc import Sequence

import numpy as np

from exposure.analysis.intervals import Estimate

_RESAMPLES = 2000


def agreement(labels: Sequence[bool], verdicts: Sequence[bool], facts: Sequence[str]) -> dict[str, Estimate]:
    """Intervals come from a seeded bootstrap over facts, since the passages of one fact are alike."""
    names, fact = np.unique(facts, return_inverse=True)
    cells = np.zeros((len(names), 4))
    np.add.at(cells, (fact, 2 * np.array(labels, int) + np.array(verdicts, int)), 1)
    weights = np.ones((1, len(names)))
    if len(names) > 1:
        resampled = np.random.default_rng(0).multinomial(len(names), weights[0] / len(names), _RESAMPLES)
        weights = np.vstack([weights, resampled])
    true_no, false_yes, false_no, true_yes = (weights @ cells).T
    fractions = {
        "accuracy": (true_yes + true_no, true_yes + true_no + false_yes + false_no),
        "precision": (true_yes, true_yes + false_yes),
        "recall": (true_yes, true_yes + false_no),
        "f1": (2 * true_yes, 2 * true_yes + false_yes + false_no),
    }
    return {name: _estimate(len(labels), *parts) for name, parts in fractions.items()}


def _estimate(n: int, above: np.ndarray, below: np.ndarray) -> Estimate:
    """The first value is that of the data, and the others those of the resamples."""
    if len(above) == 1 or below[0] == 0:
        return Estimate(n=n, value=None, low=None, high=None)
    values = above[below > 0] / below[below > 0]
    low, high = np.quantile(values[1:], [0.025, 0.975]).tolist()
    return Estimate(n=n, value=float(values[0]), low=low, high=high)
