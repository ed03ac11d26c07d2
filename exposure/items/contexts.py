"""Gives questions their original passages from a benchmark's own file, since NanoKnow's files have none."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.items.ids import find_id
from exposure.items.item import Item
from exposure.progress import say


def fill_contexts(items: Sequence[Item], originals: Sequence[Item], path: str) -> None:
    """Finds each question by its words and answers. An id only breaks a tie, since ids differ between editions."""
    by_question: dict[str, list[tuple[int, Item]]] = defaultdict(list)
    for number, original in enumerate(originals):
        if original.context and original.question:
            by_question[_words(original.question)].append((number, original))
    if not by_question:
        raise ExposureError(f"items.contexts {path} has no questions with a context")
    wanting, missing = [item for item in items if item.context is None], Counter[str]()
    for item in wanting:
        if len(contexts := _contexts_of(item, by_question.get(_words(item.question or ""), []))) == 1:
            item.context = contexts.pop()
        else:
            missing["are there with several contexts" if contexts else "are not there with the same answer"] += 1
    if wanting and missing.total() == len(wanting):
        raise ExposureError(f"items.contexts {path} has a context for none of the questions; is it their benchmark?")
    reasons = "".join(f"; {count:,} {reason}" for reason, count in missing.items())
    say(f"items.contexts: {len(wanting) - missing.total():,} of {len(wanting):,} questions gain a context{reasons}")


def _contexts_of(item: Item, same_question: Sequence[tuple[int, Item]]) -> set[str | None]:
    answers = set(map(_words, item.answers))
    found = [(number, each) for number, each in same_question if answers & set(map(_words, each.answers))]
    its_id = find_id(item.item_id, {name for number, each in found for name in (each.item_id, str(number))})
    with_its_id = {each.context for number, each in found if its_id in (each.item_id, str(number))}
    return with_its_id or {each.context for _, each in found}


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
