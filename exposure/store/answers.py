"""The identity of a stored answer, which the column `unit` of the table `answers` holds."""

from typing import NamedTuple

from exposure.identity import Identity, fingerprint
from exposure.models.prompts import describe_prompts, in_preset
from exposure.rows import TaskRow
from exposure.settings import AnswerSettings
from exposure.versions import CODE_VERSIONS

FEW_SHOT, CHAIN_OF_THOUGHT, RANKING = "few_shot", "chain_of_thought", "ranking"
_PROMPTS = ("answer", "example", "passage", "reason", "conclude", "verbalised", "p_true")


class Unit(NamedTuple):
    """The identity that all of a model's answers under one protocol share: the engine and the decoding settings.

    Its key starts with the engine's, so that a server's answers can be found however they were decoded.
    """

    engine: Identity
    decoding: Identity

    @property
    def key(self) -> str:
        return f"{self.engine.key}-{self.decoding.key}"

    @property
    def identity(self) -> Identity:
        return self.decoding | self.engine


def decoding_identity(settings: AnswerSettings, seed: int, protocol: str) -> Identity:
    """Returns the settings and prompts that affect an answer under this protocol, and no others."""
    identity = Identity({"code version": CODE_VERSIONS["answers"]})
    if protocol == RANKING:
        # The statements are part of each answer's own key, and no setting for writing text applies.
        return identity | describe_prompts(in_preset("passage", settings.prompts))
    resamples = "self_consistency" in settings.confidences
    matters = {
        "max_tokens": True,
        "temperature": True,
        "prompts": True,
        "shots": protocol == FEW_SHOT,
        "reasoning_tokens": protocol == CHAIN_OF_THOUGHT,
        "top_p": settings.temperature or resamples,
        "samples": resamples,
        "sample_temperature": resamples,
    }
    identity |= {f"answer.{name}": getattr(settings, name) for name, does in matters.items() if does}
    # Log-probabilities are always kept, whether they are asked for or not.
    identity["answer.confidences"] = sorted({"logprob", *settings.confidences})
    identity |= {"seed": seed} if matters["shots"] or matters["top_p"] else {}
    return identity | describe_prompts(*(in_preset(name, settings.prompts) for name in _PROMPTS))


def answer_identity(unit: str, task: TaskRow) -> str:
    """Adds a task's examples or options to the key of its `Unit`.

    These come from the other items, so they can change while the question and the settings stay the same.
    """
    if task["protocol"] == RANKING:
        return f"{unit}-{fingerprint(task['choice'])}"
    return f"{unit}-{fingerprint(task['examples'])}" if task["protocol"] == FEW_SHOT else unit


def unit_of(stored: str) -> str:
    """Takes what `answer_identity` gave, and returns the key of its `Unit`."""
    return "-".join(stored.split("-")[:2])
