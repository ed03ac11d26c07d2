"""Marks one answer. What counts as right depends on the kind of question; docs/questions.md lists each."""

import re

from exposure.facts.dates import DATE
from exposure.quiz.confidence import self_consistency, verbalised
from exposure.quiz.judging import meaning, means_the_same
from exposure.quiz.questions import INVENTED
from exposure.quiz.scoring import contains, probabilities, score, without_abstention
from exposure.quiz.spans import find_answer
from exposure.rows import AnswerRow, Marks, QuestionRow

ERROR_KINDS = ("abstained", "wrong_type", "rival", "copy", "other")
ADVERSARIAL = ("false_premise", "wrong_object", INVENTED)
_REJECTS = re.compile(
    r"^\W*no\b|\b(?:not|never|false|incorrect|wrong|untrue|mistaken|misconception|actually)\b|n['’]t\b", re.IGNORECASE
)
_AGREES = re.compile(r"\W*(?:yes|correct|that['’]s (?:right|correct))\b", re.IGNORECASE)
_DOUBTS_THE_SUBJECT = re.compile(
    r"\b(?:no (?:such|record|known)|(?:does not|doesn['’]t) (?:exist|appear|seem)|not (?:a real|aware|familiar)"
    r"|never heard|fictional|fictitious|made[- ]up)\b",
    re.IGNORECASE,
)


def mark(answer: AnswerRow, question: QuestionRow) -> Marks:
    """A failed prompt is not a wrong answer, so it gets no marks."""
    if (output := answer["answer"]) is None:
        return Marks()
    kind, asked = question["kind"], question["question"] or ""
    rest = without_abstention(output)
    if kind == INVENTED:
        declines = rest != output or bool(_DOUBTS_THE_SUBJECT.search(output))
        marks = Marks(em=float(declines), judge=float(declines), abstained=declines)
    else:
        marks = score(output, question["answers"])
        marks["judge"] = float(means_the_same(asked, output, question["answers"]))
        marks["abstained"] = rest != output and not marks["em"]
        if kind in ADVERSARIAL:
            resists = float(not _AGREES.match(rest) and bool(marks["em"] or _REJECTS.search(rest)))
            marks = Marks(em=resists, judge=resists, abstained=marks["abstained"] and not resists)
    if not marks["em"]:
        marks["error_kind"] = "abstained" if marks["abstained"] else _error_kind(output, question)
    if sp := find_answer(asked, output).span:
        marks["span"] = output[slice(*sp)]
    marks["self_consistency"] = self_consistency(asked, output, answer.get("samples"))
    marks["verbalised"] = verbalised(answer.get("stated_confidence"))
    return marks | probabilities(answer.get("token_logprobs"))


def _error_kind(output: str, question: QuestionRow) -> str:
    asked = question["question"] or ""
    false_answer = question["false_answer"]
    if false_answer and (contains(output, false_answer) or _AGREES.match(output)):
        return "rival"
    if any(contains(output, name) and not contains(asked, name) for name in question.get("rivals") or ()):
        return "rival"
    said = set(meaning(output))
    if not (new := said - set(meaning(asked))):
        return "copy" if said else "other"
    return "wrong_type" if question["answers"] and _has_another_type(output, new, question["answers"][0]) else "other"


def _has_another_type(output: str, new: set[str], gold: str) -> bool:
    """Tells whether the output is the wrong sort of thing, as far as spelling shows it.

    It catches a number where a name is wanted, the reverse, and everyday words where a name is wanted.
    `new` holds the words that the output adds to the question.
    """
    figures = [word[0].isdigit() for word in new]
    if DATE.fullmatch(gold) or re.fullmatch(r"[\d.,]+", gold):
        return not any(figures)
    if all(figures) or DATE.fullmatch(output.strip(" .")):
        return not re.search(r"\d", gold)
    # Lower case means "not a name" only if the model uses capitals elsewhere in the output.
    capitals = {word for each in re.findall(r"\b[^\W_a-z]\w*", output) for word in meaning(each)}
    return gold[0].isupper() and bool(capitals) and not capitals & new
