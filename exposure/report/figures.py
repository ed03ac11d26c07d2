"""How an estimate is written."""

from exposure.analysis.intervals import Estimate

NOT_ENOUGH = "not enough data"


def percent(estimate: Estimate) -> str:
    if estimate["value"] is None:
        return NOT_ENOUGH
    return f"{estimate['value']:.1%} ({estimate['low']:.1%} to {estimate['high']:.1%})"


def probability(estimate: Estimate) -> str:
    if estimate["value"] is None:
        return NOT_ENOUGH
    return f"{estimate['value']:.3f} ({estimate['low']:.3f} to {estimate['high']:.3f})"
