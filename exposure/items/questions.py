"""Writes the plain question about an item, and builds the row and the id of a question of any kind."""

import re
from collections.abc import Iterable, Mapping, Sequence

from exposure.facts.catalogue import Catalogue, fill
from exposure.facts.fitting import fitted, why_unfit, without_a_second_article
from exposure.identity import fingerprint
from exposure.language.answers import contains
from exposure.language.packs import ENGLISH, Language
from exposure.rows import FactItemRow, ItemRow, QuestionRow

CLOSED_BOOK, RETRIEVED = "closed_book", "retrieved"
GIVEN, TEMPLATE, INVENTED = "given", "template", "invented"
ADVERSARIAL = ("false_premise", "wrong_object", INVENTED)
NO_WORDING = "no_wording_in_this_language"


class Unaskable(Exception):
    """An item has no question of some kind or condition. The message is the reason that the report lists."""


def write_question(item: ItemRow, catalogue: Catalogue) -> QuestionRow | None:
    """Uses the first wording that gives no answer away, and returns None if they all do.

    A benchmark's own question is asked as it is, since "Is it A or B?" holds its answer by design.
    """
    if item["subject"] is None:
        return question_row(item, GIVEN, item["question"])
    if why_unaskable(item, catalogue):
        return None
    wordings = [item["question"]] if item["question"] else templates(item, catalogue, item["subject"])
    question = first_fair(wordings, item["answers"])
    return question_row(item, GIVEN if item["question"] else TEMPLATE, question) if question else None


def templates(item: FactItemRow, catalogue: Catalogue, subject: str) -> list[str]:
    relation = fitted(item, catalogue, subject)
    if not catalogue.speaks(relation):
        raise Unaskable(NO_WORDING)
    if reason := why_unfit(item, catalogue):
        raise Unaskable(reason)
    return [with_subject(wording, subject, catalogue.language) for wording in relation.questions]


def with_subject(wording: str, subject: str, language: Language) -> str:
    """Puts the subject into a wording, with the contractions of the language, such as "d'Ulm" for "de Ulm"."""
    wording = without_a_second_article(wording, "{subject}", subject) if language.has("wording") else wording
    before, slot, after = wording.partition("{subject}")
    for junction, together in language.pack("questions").get("joins", ()) if slot else ():
        text, count = re.subn(junction, together, f"{before}|{subject}", count=1)
        if count and "|" not in subject:
            return text + fill(after, subject)
    return fill(wording, subject)


def why_unaskable(item: ItemRow, catalogue: Catalogue) -> str | None:
    """Tells whether a fact lacks a name or a wording in the study's language, or a wording that fits its object."""
    if item["subject"] is None:
        return None
    if item.get("lacks_a_name"):
        return "no_name_in_this_language"
    if item["question"]:
        return None
    is_worded = catalogue.speaks(catalogue.describe(item["relation"], item["templates"]))
    return why_unfit(item, catalogue) if is_worded else NO_WORDING


def first_fair(wordings: Iterable[str], answers: Sequence[str]) -> str | None:
    return next((each for each in wordings if not any(gives_away(each, answer) for answer in answers)), None)


def question_row(
    item: ItemRow,
    kind: str,
    question: str | None,
    answers: list[str] | None = None,
    second_item_id: str | None = None,
    false_answer: str | None = None,
) -> QuestionRow:
    """Builds a closed-book question. Its accepted answers are the item's own unless `answers` gives others."""
    row = QuestionRow(
        question_id="",
        item_id=item["item_id"],
        kind=kind,
        condition=CLOSED_BOOK,
        question=question,
        answers=item["answers"] if answers is None else answers,
        passages=[],
        wording=f"v{ENGLISH.pack('questions')['version']}",
        second_item_id=second_item_id,
        false_answer=false_answer,
    )
    return with_id(row)


def with_id(row: QuestionRow) -> QuestionRow:
    """Sets the id to a fingerprint of the question's text and passages, so a changed question is answered again."""
    question_id = fingerprint(row["item_id"], row["kind"], row["condition"], row["question"], row["passages"])
    return row | {"question_id": question_id}


def gives_away(question: str, answer: str) -> bool:
    """Tells whether the question holds the answer, so that a model could be scored right by repeating it.

    Part of a word counts too: "Indianapolis" gives away "India".
    """
    return contains(question, answer) or (len(answer) > 3 and answer.casefold() in question.casefold())


def exposure_of(question: QuestionRow, support: Mapping[str, float | None]) -> float | None:
    """Looks up the support of a question's item in `support`, which is by item id.

    A two-hop question needs both its facts, so it gets the support of the rarer one. An invented subject gets 0.
    """
    if question["kind"] == INVENTED:
        return 0.0
    hops = [support.get(each) for each in (question["item_id"], question["second_item_id"]) if each is not None]
    known = [each for each in hops if each is not None]
    return min(known) if len(known) == len(hops) else None
