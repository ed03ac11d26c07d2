"""The ranking protocol: puts each option into a statement, and takes the one that the model finds likeliest."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from exposure.errors import ExposureError
from exposure.facts.catalogue import IN_ENGLISH, Catalogue, fill
from exposure.facts.fitting import DATE, fitted, why_unfit, without_a_second_article
from exposure.facts.sorts import time_sort
from exposure.identity import fingerprint
from exposure.items.questions import GIVEN, INVENTED, TEMPLATE, Unaskable
from exposure.models.engines.base import Completion, Engine, Likelihoods
from exposure.models.prompts import in_preset, shown_passages, template
from exposure.rows import Choice, FactItemRow, ItemRow, QuestionRow, TaskRow
from exposure.stages.answer.further_options import FurtherOptions

# A fact with fewer options than this gets further ones.
_ENOUGH = 10
_ADVICE = {
    "no_options": "give the items a column `options`, or add facts with other objects of the same relation",
    "no_such_template": "lower answer.template",
    "no_option_is_right": "one of an item's `options` must be its answer",
    "kind_has_no_options": "add `template` to ask.kinds",
}


class Options:
    def __init__(self, items: Sequence[ItemRow], catalogue: Catalogue, template: int, most: int, seed: int) -> None:
        """`template` counts from 1. `most` limits only the options that are drawn, and not an item's own."""
        self._items = {item["item_id"]: item for item in items}
        self._catalogue, self._template, self._most, self._seed = catalogue, template, most, seed
        objects: dict[tuple[str, bool], list[str]] = defaultdict(list)
        self._true: dict[tuple[str, str], set[str]] = defaultdict(set)
        facts = [item for item in items if item["subject"] is not None and not item.get("lacks_a_name")]
        for item in facts:
            objects[self._group(item)].append(item["object"])
            self._true[item["relation"], item["subject"]].add(_plain(item["object"]))
        self._further = FurtherOptions(facts, catalogue)
        # Spellings that differ only in case are one option.
        self._objects = {group: {_plain(name): name for name in sorted(names)} for group, names in objects.items()}

    def of(self, question: QuestionRow) -> Choice | str:
        """Gives what is compared for this question, or the reason why nothing can be."""
        try:
            if question["kind"] in ("reverse", INVENTED):
                raise Unaskable("kind_has_no_options")
            item = self._items[question["second_item_id"] or question["item_id"]]
            right, wrong = self._given(item) if item.get("options") else self._drawn(item)
            if not wrong:
                raise Unaskable("no_options")
            # The order settles ties, so it must not depend on which option is right.
            return Choice(frame=self._frame(question, item), options=sorted({right, *wrong}), right=right)
        except Unaskable as reason:
            return str(reason)

    def _group(self, item: FactItemRow) -> tuple[str, bool]:
        """Names the pool of an item's options. Dates are kept apart, since "born in" may have both towns and years."""
        is_a_time = time_sort(item["object"], self._catalogue.language) is not None
        return item["relation"], is_a_time and fitted(item, self._catalogue).object == DATE

    def _given(self, item: ItemRow) -> tuple[str, list[str]]:
        """Returns the right and the wrong options of a benchmark's item.

        The options are kept whole if they hold the object. Otherwise only one accepted answer stays among them.
        """
        options = item.get("options") or []
        if item["object"] is not None and item["object"] in options:
            return item["object"], [each for each in options if each != item["object"]]
        accepted = _plain_set([item["object"] or "", *item["answers"]])
        right = [each for each in options if each in item["answers"]]
        right = right or [each for each in options if _plain(each) in accepted]
        if not right:
            raise Unaskable("no_option_is_right")
        return right[0], [each for each in options if each not in right]

    def _drawn(self, item: ItemRow) -> tuple[str, list[str]]:
        """Takes the relation's other objects, except those that are also right, and further ones if they are few."""
        if item["subject"] is None:
            raise Unaskable("no_options")
        objects = self._objects[self._group(item)]
        also_right = _plain_set([*item["answers"], *item["object_aliases"]])
        also_right |= self._true[item["relation"], item["subject"]]
        wrong = [name for plain, name in objects.items() if plain not in also_right]
        chance, enough = random.Random(fingerprint(self._seed, item["item_id"])), min(_ENOUGH, self._most)
        if len(wrong) >= self._most:
            wrong = chance.sample(wrong, self._most - 1)
        elif len(wrong) < enough - 1:
            wrong = self._further.wrong_ones(item, wrong, enough - 1, chance)
        return item["object"], wrong

    def _frame(self, question: QuestionRow, item: ItemRow) -> list[str]:
        """Returns the text around an option: a fact's statement for a plain question, and otherwise the question."""
        if question["kind"] in (TEMPLATE, GIVEN) and item["subject"] is not None:
            statements = [
                # LAMA's templates have a space before the full stop, which no model has seen in training.
                re.sub(r" ([.,])(?!\w)", r"\1", each).replace("[X]", "{subject}").replace("[Y]", "{object}")
                for each in item["templates"] or ()
                if "[X]" in each and "[Y]" in each and not each.endswith(IN_ENGLISH)
            ]
            if not statements and (question["kind"] == TEMPLATE or self._catalogue.find(item["relation"])):
                relation = fitted(item | {"templates": []}, self._catalogue)
                fits = self._catalogue.speaks(relation) and not why_unfit(item, self._catalogue)
                # The article before the object stays as it is, since "an" would tell which option is right.
                statements = [
                    without_a_second_article(each, "{subject}", item["subject"]) for each in relation.hypotheses if fits
                ]
            if statements:
                if self._template > len(statements):
                    raise Unaskable("no_such_template")
                return [fill(part, item["subject"]) for part in statements[self._template - 1].split("{object}")]
        frame = template(in_preset("rank", self._catalogue.language.code)).plain
        return [part.format(question=question["question"]) for part in frame.split("{option}")]


def statements_of(choice: Choice) -> list[str]:
    """Returns the statement for each option. Each starts with a capital, as in BEAR's own probe."""
    statements = (option.join(choice["frame"]) for option in choice["options"])
    return [each[:1].upper() + each[1:] for each in statements]


def require_choices(choices: Sequence[Choice | str]) -> None:
    """Stops a run in which ranking was asked for and no question can be ranked."""
    reasons = Counter(each for each in choices if isinstance(each, str))
    if choices and reasons.total() == len(choices):
        ((reason, _),) = reasons.most_common(1)
        raise ExposureError(f"answer.protocols=ranking can rank no question ({reason}); {_ADVICE[reason]}")


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _plain_set(names: Iterable[str]) -> set[str]:
    return set(map(_plain, names))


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
