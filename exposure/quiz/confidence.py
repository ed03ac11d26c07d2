"""Computes confidences from a model's stored samples and replies. docs/analysis.md has the formulas."""

import re
from collections.abc import Sequence

from exposure.quiz.judging import are_equivalent

_SCALE = re.compile(r"(?:from |between )?\b0%? ?(?:to|and|-|–) ?100\b%?|(?:out of|/) ?100\b")
_NUMBER = re.compile(r"(?<![\w.,-])(\d*\.\d+|\d+)(?![\w,]*\d|[a-z])\s*(%|percent|(?:/|out of )10\b)?")


def self_consistency(question: str, answer: str, samples: Sequence[str | None] | None) -> float | None:
    """Returns the share of the sampled answers that agree with the answer. Failed samples are left out."""
    given = [each for each in samples or () if each is not None]
    return sum(are_equivalent(question, answer, each) for each in given) / len(given) if given else None


def verbalised(reply: str | None) -> float | None:
    """Reads the first number of the reply as a probability.

    The prompt asks for 0 to 100, but models also write "8/10" or "0.7", which are read on their own scales.
    """
    if reply is None or not (found := _NUMBER.search(_SCALE.sub(" ", reply))):
        return None
    value, unit = float(found[1]), found[2] or ""
    scale = 10 if unit.endswith("10") else 1 if "." in found[1] and value <= 1 and not unit else 100
    return value / scale if value <= scale else None
