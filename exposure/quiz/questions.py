"""The plain question about an item, and the row that every question becomes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from exposure.facts.catalogue import Catalogue, fill
from exposure.facts.resources import load
from exposure.identity import fingerprint
from exposure.quiz.scoring import contains

CLOSED_BOOK = "closed_book"
GIVEN, TEMPLATE, INVENTED = "given", "template", "invented"
Row = dict[str, Any]


class Unaskable(Exception):
    """An item has no question of some kind or condition. The message is the reason, for the tally."""


def write_question(item: Mapping[str, Any], catalogue: Catalogue) -> Row | None:
    """The first wording that gives no answer away, or None if all do.

    A benchmark's own question is asked as it is, since "Is it A or B?" holds its answer by design.
    """
    if item["subject"] is None:
        return question_row(item, GIVEN, item["question"])
    wordings = [item["question"]] if item["question"] else templates(item, catalogue, item["subject"])
    question = first_fair(wordings, item["answers"])
    return question_row(item, GIVEN if item["question"] else TEMPLATE, question) if question else None


def templates(item: Mapping[str, Any], catalogue: Catalogue, subject: str) -> list[str]:
    relation = catalogue.describe(item["relation"], item["templates"])
    by_year = relation.year_questions if is_a_year(item["object"]) else ()
    return [fill(wording, subject) for wording in by_year or relation.questions]


def is_a_year(text: str) -> bool:
    return bool(re.fullmatch(r"\d{3,4}", text))


def first_fair(wordings: Iterable[str], answers: Sequence[str]) -> str | None:
    return next((each for each in wordings if not any(gives_away(each, answer) for answer in answers)), None)


def question_row(item: Mapping[str, Any], kind: str, question: str | None, **more: Any) -> Row:
    row = {"item_id": item["item_id"], "kind": kind, "condition": CLOSED_BOOK, "question": question}
    row |= {"answers": item["answers"], "passages": [], "wording": f"v{load('questions.yaml')['version']}"}
    return with_id(row | {"second_item_id": None, "false_answer": None} | more)


def with_id(row: Row) -> Row:
    """The id stands for all that the model is shown, so a stored answer is never taken for another question's."""
    return row | {
        "question_id": fingerprint(*(row[key] for key in ("item_id", "kind", "condition", "question", "passages")))
    }


def gives_away(question: str, answer: str) -> bool:
    """A model that repeats such a question would be scored right. "Indianapolis" gives away "India"."""
    return contains(question, answer) or (len(answer) > 3 and answer.casefold() in question.casefold())


def exposure_of(question: Mapping[str, Any], support: Mapping[str, float | None]) -> float | None:
    """That of the rarer hop where there are two, and 0 for an invented subject."""
    if question["kind"] == INVENTED:
        return 0.0
    hops = [support.get(each) for each in (question["item_id"], question["second_item_id"]) if each is not None]
    known = [each for each in hops if each is not None]
    return min(known) if len(known) == len(hops) else None
