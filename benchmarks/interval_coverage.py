"""The bias of sampled support, and how often its interval holds the truth, with a simulated, perfect verifier."""

from itertools import product

import numpy as np
import pandas as pd

from exposure.stages.verify.estimate import Support, Verified, sampled_support
from exposure.stages.verify.evidence import verdicts_wanted

SAMPLE_SIZE, ROUNDS, MARGIN, TRIALS = 32, 3, 0.25, 100
OF_CHANCE = np.array([0.7, 0.2, 0.07, 0.02, 0.007, 0.002, 0.0007, 0.0003])
RANKERS = {"good": np.array([0.02, 0.1, 0.18, 0.18, 0.14, 0.12, 0.08, 0.18]), "blind": OF_CHANCE}
"""The share of the statements in each band."""


def simulated(statements: int, crowd: int, of_statements: np.ndarray, chance: np.random.Generator) -> Support:
    stating, others = chance.multinomial(statements, of_statements), chance.multinomial(crowd, OF_CHANCE)
    bands = {band: np.arange(total) < stating[band] for band, total in enumerate(stating + others) if total}
    documents = {band: len(states) for band, states in bands.items()}
    kept = {band: chance.permutation(states)[:SAMPLE_SIZE].astype(float).tolist() for band, states in bands.items()}
    wanted = verdicts_wanted(documents, kept, SAMPLE_SIZE, ROUNDS, MARGIN)
    read, scores = np.array([(band, score) for band, count in wanted.items() for score in kept[band][:count]]).T
    verified = Verified(read.astype(np.int64), scores, np.full(len(read), np.nan), np.ones(len(read)))
    return sampled_support(documents, verified, 0.5)


def main() -> None:
    chance, rows = np.random.default_rng(0), []
    for ranker, truth, crowd, _ in product(RANKERS, (3, 20, 100, 1000), (300, 3000, 30_000), range(TRIALS)):
        value, low, high, _ = simulated(truth, crowd, RANKERS[ranker], chance)
        row = {"ranker": ranker, "truth": truth, "crowd": crowd, "of the truth": value / truth}
        rows.append(row | {"within 2x": truth / 2 <= value <= truth * 2, "holds": low <= truth <= high})
    trials = pd.DataFrame(rows)
    print(trials.groupby(["ranker", "truth", "crowd"]).mean().round(2).to_string())
    print(trials.drop(columns=["truth", "crowd"]).groupby("ranker").mean().round(3).to_string())


if __name__ == "__main__":
    main()
