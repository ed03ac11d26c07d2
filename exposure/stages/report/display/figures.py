"""Formats estimates as text, each with its interval."""

from exposure.estimates import NOT_ENOUGH, Estimate
from exposure.stages.report.statistics.summary_types import HalfRecall

NAMES = {
    "option": "option probability",
    "span": "span probability",
    "logprob": "token probability",
    "self_consistency": "self-consistency",
    "verbalised": "verbalised confidence",
    "p_true": "P(True)",
    "support": "support",
    "lexical_sro": "lexical S-R-O",
    "lexical_so": "lexical S-O",
    "subject_frequency": "subject frequency",
    "popularity": "given popularity",
    "chance": "chance",
    "commonest_answer": "the relation's commonest answer",
}
ZEROS = {
    "never_together": "the names never occur together",
    "all_read": "the names occur together, and all passages were read",
    "none_in_sample": "none found in a sample of the passages",
    "found_in_sample": "a sample suggests some, but too few to leave this stratum",
    "not_listed": "the items came with no document",
    "not_recorded": "the names occur together, and how many passages were read is not recorded",
}


def share(estimate: Estimate) -> str:
    """A baseline is shown without its interval, so that it does not crowd the accuracy beside it."""
    return "" if estimate["value"] is None else f"{estimate['value']:.1%}"


def tenths(estimate: Estimate) -> str:
    if estimate["value"] is None:
        return NOT_ENOUGH
    return f"{estimate['value']:,.1f} ({estimate['low']:,.1f} to {estimate['high']:,.1f})"


def plain(name: str) -> str:
    return name.replace("_", " ")


def crossing(half_recall: HalfRecall) -> str:
    if half_recall["reason"] or half_recall["range"] is None:
        return half_recall["reason"] or NOT_ENOUGH
    found, (least, most) = half_recall["exposure"], half_recall["range"]
    low = f"under {least:,.0f}" if found["low"] is None else f"{found['low']:,.1f}"
    high = f"over {most:,.0f}" if found["high"] is None else f"{found['high']:,.1f}"
    return f"{found['value']:,.1f} ({low} to {high})"
