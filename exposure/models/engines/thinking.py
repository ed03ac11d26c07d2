"""Separates the thought that a thinking model writes first from the answer that follows it."""

from typing import NamedTuple

# The text that opens a thought and the text that closes it.
MARKS = (
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("<|channel>thought", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
)


class Parts(NamedTuple):
    thought: str | None
    """None if the model did not think."""
    rest: str | None
    """What follows the thought. None if the thought never ended."""


def split_thought(reply: str, is_open: bool = False) -> Parts:
    """`is_open` says that the prompt has already opened a thought, as some chat templates do."""
    for opening, closing in MARKS:
        before, closed, rest = reply.lstrip().partition(closing)
        # A thought that the template opened has only its closing mark in the reply.
        if closed or before.startswith(opening):
            return Parts(before.removeprefix(opening).strip(), rest if closed else None)
    return Parts(reply.strip(), None) if is_open else Parts(None, reply)


def opens_thought(prompt: str) -> bool:
    return prompt.rstrip().endswith(tuple(opening for opening, _ in MARKS))


def closes_unopened_thought(reply: str) -> bool:
    return any(closing in reply and opening not in reply for opening, closing in MARKS)


def is_part_of_mark(token: str) -> bool:
    return any(token in mark for pair in MARKS for mark in pair)
