"""Computes confidences from a model's stored samples and replies. docs/analysis.md has the formulas."""

import math
from collections.abc import Sequence
from functools import partial

from exposure.facts.language import ENGLISH, Language
from exposure.quiz import local_marking
from exposure.quiz.judging import are_equivalent
from exposure.quiz.stated import read_confidence


def span_probability(
    span: tuple[int, int], token_logprobs: Sequence[float] | None, token_ends: Sequence[int] | None
) -> float | None:
    """Multiplies the probabilities of the tokens that hold a part of the span. `token_ends` are offsets in the reply.

    Tokens that end at one offset make one piece of text, as the bytes of a rare letter do.
    """
    if not token_logprobs or not token_ends or len(token_logprobs) != len(token_ends):
        return None
    start, end = span
    last_end = min((each for each in token_ends if each >= end), default=end)
    inside = [start < each <= last_end for each in token_ends]
    return math.exp(sum(logprob for logprob, is_inside in zip(token_logprobs, inside, strict=True) if is_inside))


def self_consistency(
    question: str, answer: str, samples: Sequence[str | None] | None, language: Language = ENGLISH
) -> float | None:
    """Returns the share of the sampled answers that agree with the answer. Failed samples are left out."""
    given = [each for each in samples or () if each is not None]
    agree = are_equivalent if language.is_english else partial(local_marking.are_equivalent, language=language)
    return sum(agree(question, answer, each) for each in given) / len(given) if given else None


def verbalised(reply: str | None) -> float | None:
    return None if reply is None else read_confidence(reply).probability
