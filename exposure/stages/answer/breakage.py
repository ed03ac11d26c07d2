"""Notices when a model's answers look broken, so that a fault of the set-up is not reported as a finding.

A wrong chat template, a server that returns nothing, or a decoding loop that loses its cache all give answers that are
scored as wrong without any error. They show in that nearly every answer is empty, the same, or a loop.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from exposure.items.questions import ADVERSARIAL
from exposure.language.answers import contains, tokens, without_abstention
from exposure.language.packs import ENGLISH

Kind = Literal["empty", "identical", "repeating"]

_FEWEST_ANSWERS = 10
_NEARLY_ALL = 0.9
# Questions with fewer different right answers than this, such as yes/no or A to D, may well all get the same reply.
_FEWEST_DIFFERENT_ANSWERS = 6
# These lengths are in words.
_LONGEST_STUB, _SHORTEST_SENTENCE = 3, 3
# These lengths are in characters.
_STRETCH, _SHORTEST_LOOP = 4, 12
_MOST_CHARACTERS_QUOTED = 40

_ANSWER_AGAIN = (
    "Look at its answers, and check the model's name, its chat template, the server and the installed libraries. "
    "When the cause is mended, run `exposure answer answer.again=true` with this model's keys, which keeps all scans "
    "and verdicts, and then `exposure score` and `exposure report`."
)
_IMPORT_AGAIN = (
    "These answers came from a file. When it is mended, run `exposure score` with its answers.path, "
    "and then `exposure report`."
)


class Asked(TypedDict):
    """The columns of a question that tell which replies are reasonable. A `QuestionRow` has them."""

    kind: str
    question: str | None
    answers: list[str]


class Symptom(NamedTuple):
    kind: Kind
    """In a mix of symptoms, the most common one."""
    sentence: str


def symptom_of(replies: Sequence[str | None], questions: Sequence[Asked]) -> Symptom | None:
    """Says what is wrong with one model's replies, or returns None if they look healthy or are too few to tell.

    `questions` has the question of each reply. A reply of None is a failed prompt, which is reported by its own
    error and is left out here.
    """
    given = [(reply, question) for reply, question in zip(replies, questions, strict=True) if reply is not None]
    if len(given) < _FEWEST_ANSWERS:
        return None
    counts = Counter[Kind]()
    others = []
    # With more sound replies than this, not even the most common reply could bring the broken ones to nearly all.
    enough = (1 - _NEARLY_ALL) * len(given) + max(Counter(reply.strip() for reply, _ in given).values()) + 1
    for reply, question in given:
        if _is_a_loop(reply.strip()):
            counts["repeating"] += 1
        elif _is_a_stub(reply, question) and not _is_right(reply, question):
            counts["empty"] += 1
        else:
            others.append((reply, question))
            if len(others) > enough:
                return None
    stock_reply, counts["identical"] = _stock_reply(others)
    if counts.total() < _NEARLY_ALL * len(given):
        return None
    wordings = {
        "empty": "are empty or break off before they say anything",
        "repeating": "repeat themselves in a loop",
        "identical": f"are the same text ({stock_reply[:_MOST_CHARACTERS_QUOTED]!r})",
    }
    found = (+counts).most_common()
    parts = " and ".join(f"{count:,} {wordings[kind]}" for kind, count in found)
    return Symptom(found[0][0], f"Of {len(given):,} answers, {parts}.")


def _is_a_stub(reply: str, question: Asked) -> bool:
    """Tells whether the reply is empty, or only the start of a sentence, such as "The" or "Sur" for Suriname.

    A chat model that has lost its context often writes one token and then ends its turn.
    """
    said = set(tokens(reply))
    if len(said) > _LONGEST_STUB or {"yes", "no"} & said:
        return False
    asked = tokens(question["question"] or "")
    # One letter or digit is a full answer where the right one is an option such as "B" or a small number.
    wants_a_short_answer = any(len(answer) <= 2 for answer in question["answers"])
    return all(
        not wants_a_short_answer
        if len(word) == 1 and word.isascii()
        else word in ENGLISH.words("function") or any(each.startswith(word) for each in asked)
        for word in said
    )


def _is_a_loop(reply: str) -> bool:
    """Tells whether half of the reply or more is made of short stretches of text that came earlier in it.

    A healthy base model often writes a sentence and then repeats it, so only a reply's first full sentence is judged.
    """
    opening = re.split(r"[.?!]\s", reply, maxsplit=1)[0]
    if len(set(tokens(opening))) >= _SHORTEST_SENTENCE:
        reply = opening
    stretches = [reply[start : start + _STRETCH] for start in range(len(reply) - _STRETCH + 1)]
    return len(reply) >= _SHORTEST_LOOP and 2 * len(set(stretches)) <= len(stretches)


def _is_right(reply: str, question: Asked) -> bool:
    return any(contains(reply, answer) for answer in question["answers"])


def _stock_reply(given: Sequence[tuple[str, Asked]]) -> tuple[str, int]:
    """Finds the most common reply and counts it. The count is 0 if the questions could explain that reply.

    Adversarial questions have no say in the choice, since one denial or refusal is the right response to them all.
    """
    plain = [(reply.strip(), question) for reply, question in given if question["kind"] not in ADVERSARIAL]
    if not plain:
        return "", 0
    ((stock, _),) = Counter(reply for reply, _ in plain).most_common(1)
    missed = [question for reply, question in plain if reply == stock and not _is_right(reply, question)]
    wanted = {answer for question in missed for answer in question["answers"][:1]}
    is_often_right = 2 * len(missed) < sum(reply == stock for reply, _ in plain)
    # A model that mostly declines but is right when it does answer is cautious, not broken.
    is_cautious = without_abstention(stock, ENGLISH) != stock and any(_is_right(*each) for each in plain)
    if is_cautious or is_often_right or len(wanted) < _FEWEST_DIFFERENT_ANSWERS:
        return stock, 0
    return stock, sum(reply.strip() == stock for reply, _ in given)


class ModelWarning(TypedDict):
    """Says that a model's answers look broken."""

    model: str
    symptom: str
    """`empty`, `identical` or `repeating`."""
    message: str
    advice: str


def warning_about(model: str, symptom: Symptom, is_imported: bool = False) -> ModelWarning:
    return ModelWarning(
        model=model,
        symptom=symptom.kind,
        message=f"The answers of {model} look broken, so no findings are given for it. {symptom.sentence}",
        advice=_IMPORT_AGAIN if is_imported else _ANSWER_AGAIN,
    )
