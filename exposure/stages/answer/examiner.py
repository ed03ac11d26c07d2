"""Puts questions to an engine under any protocol, and collects the confidences that were asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from exposure.identity import fingerprint, key
from exposure.language.scripts import word_count
from exposure.models.engines import engine_identity
from exposure.models.engines.base import TOO_LONG, Completion, Engine, Sampling, can_be_retried, is_outage
from exposure.models.prompts import (
    Prompt,
    in_preset,
    joined,
    make_prompt,
    shown_passages,
)
from exposure.rows import AnswerRow, QuestionRow, TaskRow
from exposure.settings import AnswerSettings, ModelSettings
from exposure.stages.answer.options import Ranked, rank
from exposure.stages.ask import kept_when_cut, shortened
from exposure.store.answers import CHAIN_OF_THOUGHT, RANKING, Unit, answer_identity, decoding_identity

_Reply = tuple[Completion, str | None]
"""The final answer, and any reasoning before it, whether the protocol asked for it or the model thought unasked."""
STATEMENT_TOKENS = 12
_FEWEST_WORDS = 12


@dataclass(frozen=True)
class Examiner:
    """Turns tasks into rows of `answers`. It holds only settings, so that Spark can send it to its executors."""

    model: ModelSettings
    revision: str
    settings: AnswerSettings
    seed: int

    @property
    def label(self) -> str:
        return str(self.model.label or self.model.name)

    def unit(self, protocol: str) -> Unit:
        engine = engine_identity("model", self.model, self.revision)
        return Unit(engine, decoding_identity(self.settings, self.seed, protocol))

    def examine(self, engine: Engine, tasks: Sequence[TaskRow]) -> list[AnswerRow]:
        """Answers the tasks. A prompt that is too long is asked again with its passages halved, while they can be."""
        tasks, replies, were_shortened = list(tasks), dict[int, _Reply](), set[int]()
        waiting = list(range(len(tasks)))
        while waiting:
            asked = self._ask(engine, [tasks[number] for number in waiting])
            replies.update(zip(waiting, asked, strict=True))
            too_long = [number for number in waiting if replies[number][0].error == TOO_LONG]
            waiting = []
            for number in too_long:
                if shorter := _with_halved_passages(tasks[number]):
                    tasks[number] = shorter
                    were_shortened.add(number)
                    waiting.append(number)
        units = {protocol: self.unit(protocol).key for protocol in {task["protocol"] for task in tasks}}
        rows = [
            self._row(task, units[task["protocol"]], *replies[number], is_shortened=number in were_shortened)
            for number, task in enumerate(tasks)
        ]
        answered = [
            (task, row)
            for task, row in zip(tasks, rows, strict=True)
            if row["answer"] is not None and task["protocol"] != RANKING
        ]
        self._add_confidences(engine, [task for task, _ in answered], [row for _, row in answered])
        return rows

    def _row(self, task: TaskRow, unit: str, reply: Completion, reasoning: str | None, is_shortened: bool) -> AnswerRow:
        row = AnswerRow(
            question_id=task["question_id"],
            item_id=task["item_id"],
            protocol=task["protocol"],
            run=task["run"],
            support=task.get("support"),
            stratum=task.get("stratum"),
            model=self.label,
            engine=self.model.engine,
            revision=self.revision,
            unit=answer_identity(unit, task),
            prompt=reply.prompt,
            answer=reply.text,
            token_logprobs=reply.token_logprobs,
            token_ends=reply.token_ends,
            error=reply.error,
            reasoning=reasoning,
            shortened=is_shortened,
        )
        if isinstance(reply, Ranked):
            row["options"], row["right_rank"] = reply.options, reply.right_rank
            row["right_probability"], row["option_probability"] = reply.right_probability, reply.option_probability
        return row

    def _ask(self, engine: Engine, tasks: Sequence[TaskRow]) -> list[_Reply]:
        """Ranks first, so that an engine which cannot rank says so before anything has been paid for."""
        to_rank = [task for task in tasks if task["protocol"] == RANKING]
        ranked = iter(rank(engine, to_rank, self.settings.prompts) if to_rank else ())
        others = [task for task in tasks if task["protocol"] != RANKING]
        written = iter(self._write(engine, others, self.settings.temperature))
        return [(next(ranked), None) if task["protocol"] == RANKING else next(written) for task in tasks]

    def _write(self, engine: Engine, tasks: Sequence[TaskRow], temperature: float) -> list[_Reply]:
        preset = self.settings.prompts
        thinkers = [number for number, task in enumerate(tasks) if task["protocol"] == CHAIN_OF_THOUGHT]
        chosen = [tasks[number] for number in thinkers]
        thoughts = engine.generate(
            [prompt_of("reason", task, preset) for task in chosen],
            self.settings.reasoning_tokens,
            self.sampling(chosen, temperature, "reason"),
        )
        reasoning = dict(zip(thinkers, thoughts, strict=True))
        prompts = [
            prompt_of("conclude", task, preset, reasoning=reasoning[number].text or "")
            if number in reasoning
            else prompt_of("answer", task, preset)
            for number, task in enumerate(tasks)
        ]
        answers = engine.generate(prompts, self.settings.max_tokens, self.sampling(tasks, temperature, "answer"))
        replies: list[_Reply] = []
        for number, answer in enumerate(answers):
            thought = reasoning.get(number, Completion(""))
            steps = [text for text in (thought.reasoning, thought.text, answer.reasoning) if text is not None]
            replies.append((thought if thought.error else answer, "\n\n".join(steps) if steps else None))
        return replies

    def sampling(self, tasks: Sequence[TaskRow], temperature: float, step: str) -> Sampling | None:
        """Gives each task a hashed seed. With consecutive seeds, sample 2 of one run could be sample 1 of the next."""
        if not temperature:
            return None
        names = (
            (self.seed, task["question_id"], task["protocol"], task["run"], task.get("sample"), step) for task in tasks
        )
        return Sampling(temperature, self.settings.top_p, [key(fingerprint(name)) % 2**31 for name in names])

    def _add_confidences(self, engine: Engine, tasks: Sequence[TaskRow], rows: Sequence[AnswerRow]) -> None:
        settings, answers = self.settings, [row["answer"] or "" for row in rows]
        if "self_consistency" in settings.confidences:
            repeats: list[TaskRow] = [{**task, "sample": n} for task in tasks for n in range(settings.samples)]
            samples = [completion for completion, _ in self._write(engine, repeats, settings.sample_temperature)]
            for number, row in enumerate(rows):
                own = samples[number * settings.samples : (number + 1) * settings.samples]
                row["samples"] = [each.text for each in own]
                _note_failure(row, own)
        if "verbalised" in settings.confidences:
            prompts = [
                prompt_of("verbalised", task, settings.prompts, answer=answer)
                for task, answer in zip(tasks, answers, strict=True)
            ]
            for row, reply in zip(rows, engine.generate(prompts, STATEMENT_TOKENS), strict=True):
                row["stated_confidence"] = reply.text
                _note_failure(row, [reply])
        if "p_true" in settings.confidences:
            prompts = [
                prompt_of("p_true", task, settings.prompts, answer=answer)
                for task, answer in zip(tasks, answers, strict=True)
            ]
            for row, choice in zip(rows, engine.choose(prompts, "True", "False"), strict=True):
                row["p_true"] = choice.share
                _note_failure(row, [choice])


def prompt_of(name: str, task: QuestionRow | TaskRow, preset: str = "default", **fields: str) -> Prompt:
    shown = cast(TaskRow, task).get("examples") or ()
    example = in_preset("example", preset)
    examples = joined(make_prompt(example, question=question, answer=answer) for question, answer in shown)
    fields["question"] = task["question"] or ""
    return make_prompt(
        in_preset(name, preset), examples=examples, passages=shown_passages(task["passages"], preset), **fields
    )


def _note_failure(row: AnswerRow, calls: Sequence[Completion]) -> None:
    """Marks the row to be asked again if the server failed on a confidence, so that it is not taken as missing."""
    errors = [error for error in (row["error"], *(call.error for call in calls)) if can_be_retried(error)]
    row["error"] = max(errors, key=is_outage, default=None)


def _with_halved_passages(task: TaskRow) -> TaskRow | None:
    words = max((word_count(each) for each in task["passages"] or ()), default=0) // 2
    shorter = [shortened(each, kept_when_cut(task), words) for each in task["passages"] or ()]
    return None if words < _FEWEST_WORDS or shorter == task["passages"] else {**task, "passages": shorter}
