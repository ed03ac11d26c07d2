"""Decides whether a server's replies come from the model that gave some stored ones.

The same model rounds otherwise on other hardware, and may sample. So a stored reply counts as reproduced if any of a
few tries gives it, and as many misses are allowed as the variety among those tries explains. In doubt the models are
taken to differ, which costs only a second asking.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from exposure.errors import ExposureError
from exposure.models.engines.base import Completion, can_be_retried, is_outage, known

TRIAL_SIZE = 16
_TRIES = 5
# How far rounding moves a token's probability, on average.
_ROUNDING = 0.02
# Rounding can turn a choice between two tokens only if neither was likelier than this. It seldom does.
_TOSS_UP, _MOST_TURNED = 0.55, 1 / 8


class Trial(NamedTuple):
    stored: Sequence[Completion]
    ask: Callable[[int], Sequence[Completion]]
    """Asks the stored replies' prompts again. It gets the number of the try, and from 1 on samples with new seeds."""


def is_reproduced(trial: Trial) -> bool:
    tries: list[list[Completion]] = [[] for _ in trial.stored]
    for number in range(_TRIES if trial.stored else 0):
        replies = trial.ask(number)
        failures = [str(each.error) for each in replies if can_be_retried(each.error)]
        if len(failures) == len(replies) or any(map(is_outage, failures)):
            raise ExposureError(f"it fails with {max(failures, key=is_outage)}")
        for own, reply in zip(tries, replies, strict=True):
            own += [] if can_be_retried(reply.error) else [reply]
        # After one try, every reply is seen only once, which says nothing of their variety.
        if _agree([(old, new) for old, new in zip(trial.stored, tries, strict=True) if new], number == _TRIES - 1):
            return True
    return False


def _agree(pairs: Sequence[tuple[Completion, Sequence[Completion]]], allows_for_variety: bool) -> bool:
    gaps, missed, turned, expected = [], 0, 0, 0.0
    for old, new in pairs:
        if same := [each for each in new if each.text == old.text]:
            gaps.append(min(fmean([abs(a - b) for a, b in _chances(old, each)] or [0]) for each in same))
        elif any(_has_turned(old, each) for each in new):
            turned += 1
        else:
            missed += 1
        # Good and Turing's estimate of the chance that one more try gives a text that none has given.
        expected += list(Counter(each.text for each in new).values()).count(1) / len(new)
    missed += max(turned - int(_MOST_TURNED * len(pairs)), 0)
    allowed = min(expected + 2 * math.sqrt(expected), len(pairs) / 2) if allows_for_variety else 0
    return missed <= allowed and fmean(gaps or [0]) <= _ROUNDING


def _has_turned(old: Completion, new: Completion) -> bool:
    for a, b in _chances(old, new):
        if abs(a - b) > 2 * _ROUNDING or max(a, b) <= _TOSS_UP:
            return abs(a - b) <= 2 * _ROUNDING
    return False


def _chances(old: Completion, new: Completion) -> list[tuple[float, float]]:
    pairs = zip(known(old.token_logprobs) or (), known(new.token_logprobs) or (), strict=False)
    return [(math.exp(a), math.exp(b)) for a, b in pairs]
