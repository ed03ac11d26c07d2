"""One question for each item."""

import re
from collections.abc import Mapping
from typing import Any

from exposure.facts.catalogue import Catalogue, fill
from exposure.identity import fingerprint
from exposure.quiz.scoring import contains

CLOSED_BOOK = "closed_book"


def write_question(item: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Any] | None:
    """The first wording that gives no answer away, or None if all do."""
    for kind, question in _wordings(item, catalogue):
        if not any(gives_away(question, answer) for answer in item["answers"]):
            return question_row(item, kind, question)
    return None


def question_row(item: Mapping[str, Any], kind: str, question: str | None) -> dict[str, Any]:
    return {
        "question_id": fingerprint(item["item_id"], kind, CLOSED_BOOK, question),
        "item_id": item["item_id"],
        "kind": kind,
        "condition": CLOSED_BOOK,
        "question": question,
        "answers": item["answers"],
    }


def gives_away(question: str, answer: str) -> bool:
    """A model that repeats such a question would be scored right. "Indianapolis" gives away "India"."""
    return contains(question, answer) or (len(answer) > 3 and answer.casefold() in question.casefold())


def _wordings(item: Mapping[str, Any], catalogue: Catalogue) -> list[tuple[str, str]]:
    if item["question"]:
        return [("given", item["question"])]
    relation = catalogue.describe(item["relation"], item["templates"])
    by_year = relation.year_questions if re.fullmatch(r"\d{3,4}", item["object"]) else ()
    return [("template", fill(wording, item["subject"])) for wording in by_year or relation.questions]
