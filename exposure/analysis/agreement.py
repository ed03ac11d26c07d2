"""Measures how well the verdicts of a verifier or a judge agree with gold labels."""

from collections.abc import Sequence

import numpy as np

from exposure.analysis.intervals import Estimate, from_resamples, resampling_weights


def agreement(labels: Sequence[bool], verdicts: Sequence[bool], facts: Sequence[str]) -> dict[str, Estimate]:
    """Intervals come from a seeded bootstrap over facts, since the passages of one fact are alike."""
    names, fact = np.unique(facts, return_inverse=True)
    cells = np.zeros((len(names), 4))
    np.add.at(cells, (fact, 2 * np.array(labels, int) + np.array(verdicts, int)), 1)
    true_no, false_yes, false_no, true_yes = (resampling_weights(len(names)) @ cells).T
    fractions = {
        "accuracy": (true_yes + true_no, true_yes + true_no + false_yes + false_no),
        "precision": (true_yes, true_yes + false_yes),
        "recall": (true_yes, true_yes + false_no),
        "f1": (2 * true_yes, 2 * true_yes + false_yes + false_no),
    }
    return {name: from_resamples(len(labels), *parts) for name, parts in fractions.items()}
