"""The ranking protocol: puts each option into a statement, and takes the one that the model finds likeliest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from exposure.models.engines.base import Completion, Engine, Likelihoods
from exposure.models.prompts import shown_passages
from exposure.rows import Choice, TaskRow
from exposure.stages.answer.options import statements_of


@dataclass(frozen=True, kw_only=True)
class Ranked(Completion):
    """`text` is the likeliest option, and `prompt` its statement. The probabilities of all options add up to 1."""

    options: int
    right_rank: int
    right_probability: float
    option_probability: float


def rank(engine: Engine, tasks: Sequence[TaskRow], preset: str) -> list[Completion]:
    groups = [compared_for(task, preset) for task in tasks]
    found = iter(engine.likelihoods([group for group in groups if group]))
    return [
        Completion("", error=choice) if isinstance(choice, str) else _ranked(choice, group, next(found))
        for choice, group in zip((task["choice"] for task in tasks), groups, strict=True)
    ]


def in_reading_order(tasks: Sequence[TaskRow]) -> list[TaskRow]:
    """Puts tasks whose statements start alike side by side, so that an engine gets them together and shares more."""

    def opening(task: TaskRow) -> tuple[list[str], list[str]]:
        choice = task["choice"]
        return task["passages"], [] if isinstance(choice, str) else [choice["frame"][0], *choice["options"]]

    return sorted(tasks, key=opening)


def compared_for(task: TaskRow, preset: str = "default") -> list[str]:
    """The texts that the model reads for a task: each statement, after the task's passages."""
    if isinstance(choice := task["choice"], str):
        return []
    passages = shown_passages(task["passages"], preset).plain
    return [passages + statement for statement in statements_of(choice)]


def _ranked(choice: Choice, statements: Sequence[str], found: Likelihoods) -> Completion:
    logprobs = found.logprobs
    if logprobs is None or any(map(math.isnan, logprobs)) or not math.isfinite(max(logprobs)):
        return Completion(statements[0], error=found.error or "probabilities_not_finite")
    order = sorted(range(len(logprobs)), key=lambda index: -logprobs[index])
    best, right = order[0], choice["options"].index(choice["right"])
    weights = [math.exp(each - logprobs[best]) for each in logprobs]
    return Ranked(
        statements[best],
        choice["options"][best],
        options=len(order),
        right_rank=order.index(right) + 1,
        right_probability=weights[right] / sum(weights),
        option_probability=1 / sum(weights),
    )
