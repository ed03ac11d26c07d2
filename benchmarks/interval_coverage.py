"""How often the support interval holds the true count, in a seeded simulation with a perfect verifier."""

from itertools import product

import numpy as np

from exposure.analysis.support import Sample, estimate_support

SAMPLE_SIZE, TRIALS = 32, 4000


def coverage(texts: int, share: float, mean_copies: int, chance: np.random.Generator) -> tuple[float, float]:
    """For raw and for distinct documents, where each text has a geometric number of copies."""
    copies = chance.geometric(1 / mean_copies, texts)
    states = np.arange(texts) < round(texts * share)
    text_of_document = np.repeat(np.arange(texts), copies)
    drawn = np.array([chance.choice(text_of_document, SAMPLE_SIZE, replace=False) for _ in range(TRIALS)])

    def covered(weights: np.ndarray, documents: int, truth: int) -> float:
        supported = (weights * states[drawn]).sum(1)
        sample = Sample(weights.sum(1), (weights**2).sum(1), supported, supported)
        found = estimate_support(np.full(TRIALS, float(documents)), sample)
        return float(np.mean((found.low <= truth) & (truth <= found.high)))

    raw = covered(np.ones(drawn.shape), len(text_of_document), copies[states].sum())
    return raw, covered(1 / copies[drawn], texts, states.sum())


def main() -> None:
    chance = np.random.default_rng(0)
    cases = list(product((40, 100, 1000, 100_000), (0.01, 0.05, 0.2, 0.5, 0.9), (1, 4)))
    results = np.array([coverage(*case, chance) for case in cases])
    for name, column in zip(("raw", "distinct"), results.T, strict=True):
        print(f"{name}: mean {column.mean():.1%}, least {column.min():.1%} over {len(cases)} cases")


if __name__ == "__main__":
    main()
