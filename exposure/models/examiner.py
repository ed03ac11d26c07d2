"""Putting questions to an engine, by any protocol and with any confidences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exposure.facts.resources import load
from exposure.identity import fingerprint, key
from exposure.models.descriptions import describe_prompts
from exposure.models.engines import describe_engine, engine_identity, released_engine_identity
from exposure.models.engines.base import TOO_LONG, UNAVAILABLE, Completion, Engine, Sampling
from exposure.quiz.conditions import shortened
from exposure.quiz.prompts import Prompt, joined, make_prompt
from exposure.settings import AnswerSettings, ModelSettings
from exposure.versions import CODE_VERSIONS, raised_versions

Row = dict[str, Any]
FEW_SHOT, CHAIN_OF_THOUGHT = "few_shot", "chain_of_thought"
STATEMENT_TOKENS = 12
_FEWEST_WORDS = 12
_PROMPTS = ("answer", "example", "passage", "reason", "conclude", "verbalised", "p_true")


@dataclass(frozen=True)
class Examiner:
    """All that it takes to turn tasks into rows of `answers`, here or inside a Spark task.

    A task is a question with its `protocol`, `run` and, for few-shot, `examples`.
    """

    model: ModelSettings
    revision: str
    settings: AnswerSettings
    seed: int

    @property
    def label(self) -> str:
        return str(self.model.label or self.model.name)

    def unit(self, protocol: str, released: bool = False) -> str:
        """The identity of the model and settings behind this protocol's answers.

        With `released`, it is in the form that version 0.1.0 stored.
        """
        settings, prompts = self.settings, load("prompts.yaml")
        confidences = sorted(set(settings.confidences) - {"logprob"})
        parts = [settings.max_tokens, settings.temperature, confidences, [prompts[name] for name in _PROMPTS]]
        parts += [
            protocol == FEW_SHOT and [settings.shots, self.seed],
            protocol == CHAIN_OF_THOUGHT and settings.reasoning_tokens,
        ]
        parts += [settings.temperature and [settings.top_p, self.seed]]
        parts += [
            "self_consistency" in confidences
            and [settings.samples, settings.sample_temperature, settings.top_p, self.seed]
        ]
        engine = (released_engine_identity if released else engine_identity)(self.model, self.revision)
        return f"{fingerprint(engine)}-{fingerprint(parts, *raised_versions('answers'))}"

    def described(self, protocol: str) -> dict[str, object]:
        """What `unit` is made of, under names that a user knows."""
        settings = self.settings
        resamples = "self_consistency" in settings.confidences
        matters = {
            "max_tokens": True,
            "temperature": True,
            "confidences": True,
            "shots": protocol == FEW_SHOT,
            "reasoning_tokens": protocol == CHAIN_OF_THOUGHT,
            "top_p": settings.temperature or resamples,
            "samples": resamples,
            "sample_temperature": resamples,
        }
        described = {f"answer.{name}": getattr(settings, name) for name, does in matters.items() if does}
        described |= {"seed": self.seed} if matters["shots"] or matters["top_p"] else {}
        described |= describe_engine("model", self.model, self.revision) | describe_prompts(*_PROMPTS)
        return described | {"code version": CODE_VERSIONS["answers"]}

    def examine(self, engine: Engine, tasks: Sequence[Row]) -> list[Row]:
        shared = {"model": self.label, "engine": self.model.engine, "revision": self.revision}
        units = {protocol: self.unit(protocol) for protocol in {task["protocol"] for task in tasks}}
        rows = [
            task | shared | {"unit": answer_identity(units[task["protocol"]], task), "shortened": False}
            for task in tasks
        ]
        waiting = rows
        while waiting:
            for row, (completion, reasoning) in zip(
                waiting, self._ask(engine, waiting, self.settings.temperature), strict=True
            ):
                row.update(vars(completion), answer=completion.text, reasoning=reasoning)
            waiting = [row for row in waiting if row["error"] == TOO_LONG and _halve_passages(row)]
        self._add_confidences(engine, [row for row in rows if row["answer"] is not None])
        return rows

    def _ask(self, engine: Engine, tasks: Sequence[Row], temperature: float) -> list[tuple[Completion, str | None]]:
        """Each task's final answer, and its reasoning if the protocol has any."""
        thinkers = [number for number, task in enumerate(tasks) if task["protocol"] == CHAIN_OF_THOUGHT]
        chosen = [tasks[number] for number in thinkers]
        thoughts = engine.generate(
            [prompt_of("reason", task) for task in chosen],
            self.settings.reasoning_tokens,
            self._sampling(chosen, temperature, "reason"),
        )
        reasoning = dict(zip(thinkers, thoughts, strict=True))
        prompts = [
            prompt_of("conclude", task, reasoning=reasoning[number].text or "")
            if number in reasoning
            else prompt_of("answer", task)
            for number, task in enumerate(tasks)
        ]
        answers = engine.generate(prompts, self.settings.max_tokens, self._sampling(tasks, temperature, "answer"))
        return [
            (thought if thought and thought.error else answer, thought.text if thought else None)
            for answer, thought in zip(answers, map(reasoning.get, range(len(tasks))), strict=True)
        ]

    def _sampling(self, tasks: Sequence[Row], temperature: float, step: str) -> Sampling | None:
        """Seeds are hashed, not counted up, so that no two runs share a sample."""
        if not temperature:
            return None
        names = (
            (self.seed, task["question_id"], task["protocol"], task["run"], task.get("sample"), step) for task in tasks
        )
        return Sampling(temperature, self.settings.top_p, [key(fingerprint(name)) % 2**31 for name in names])

    def _add_confidences(self, engine: Engine, rows: Sequence[Row]) -> None:
        settings = self.settings
        if "self_consistency" in settings.confidences:
            tasks = [row | {"sample": number} for row in rows for number in range(settings.samples)]
            samples = [completion for completion, _ in self._ask(engine, tasks, settings.sample_temperature)]
            for number, row in enumerate(rows):
                own = samples[number * settings.samples : (number + 1) * settings.samples]
                _note(row, own, samples=[each.text for each in own])
        if "verbalised" in settings.confidences:
            prompts = [prompt_of("verbalised", row, answer=row["text"]) for row in rows]
            for row, reply in zip(rows, engine.generate(prompts, STATEMENT_TOKENS), strict=True):
                _note(row, [reply], stated_confidence=reply.text)
        if "p_true" in settings.confidences:
            prompts = [prompt_of("p_true", row, answer=row["text"]) for row in rows]
            for row, choice in zip(rows, engine.choose(prompts, "True", "False"), strict=True):
                _note(row, [choice], p_true=choice.share)


def answer_identity(unit: str, task: Row) -> str:
    """Few-shot examples come from the other items, so they can change while the question and the settings stay."""
    return f"{unit}-{fingerprint(task['examples'])}" if task["protocol"] == FEW_SHOT else unit


def prompt_of(name: str, task: Row, **fields: str) -> Prompt:
    examples = joined(make_prompt("example", question=each[0], answer=each[1]) for each in task.get("examples") or ())
    passages = joined(make_prompt("passage", passage=" ".join(each.split())) for each in task["passages"] or ())
    return make_prompt(name, question=task["question"], examples=examples, passages=passages, **fields)


def _note(row: Row, calls: Sequence[Completion], **values: object) -> None:
    """An outage must not pass for a confidence that could not be had, so the whole row is asked again."""
    row.update(values)
    if any(call.error == UNAVAILABLE for call in calls):
        row.update(error=UNAVAILABLE, answer=None)


def _halve_passages(row: Row) -> bool:
    words = max((len(each.split()) for each in row["passages"] or ()), default=0) // 2
    shorter = [shortened(each, row["answers"], words) for each in row["passages"] or ()]
    if words < _FEWEST_WORDS or shorter == row["passages"]:
        return False
    row.update(passages=shorter, shortened=True)
    return True
