"""Marks one answer. What counts as right depends on the kind of question; docs/scoring.md lists each."""

import re

from exposure.facts.dates import DATE
from exposure.facts.language import ENGLISH, Language
from exposure.quiz import local_marking
from exposure.quiz.confidence import self_consistency, span_probability
from exposure.quiz.judging import meaning, means_the_same
from exposure.quiz.local_replies import read_reply
from exposure.quiz.questions import ADVERSARIAL as ADVERSARIAL
from exposure.quiz.questions import INVENTED
from exposure.quiz.replies import response_in
from exposure.quiz.scoring import contains, holds_an_answer, probabilities, score, without_abstention
from exposure.quiz.spans import find_answer
from exposure.quiz.stated import read_confidence
from exposure.quiz.vocabulary import pattern
from exposure.rows import AnswerRow, Marks, QuestionRow

ERROR_KINDS = ("abstained", "wrong_type", "rival", "copy", "other")


def mark(answer: AnswerRow, question: QuestionRow, language: Language = ENGLISH) -> Marks:
    """A failed prompt is not a wrong answer, so it gets no marks."""
    if (output := answer["answer"]) is None:
        return Marks()
    if answer.get("right_rank") is not None:
        return _mark_ranked(answer, output, question, language)
    asked = question["question"] or ""
    if language.is_english:
        response = response_in(output, asked).strip()
        marks, span = _mark_reply(output, response, question), find_answer(asked, output).span
        if not marks["em"]:
            marks["error_kind"] = "abstained" if marks["abstained"] else _error_kind(response, question)
    else:
        marks, span = local_marking.mark_reply(output, question, language), read_reply(asked, output, language).span
    # A stored answer may hold a null that a server gave for one token.
    logprobs = answer.get("token_logprobs")
    logprobs = None if None in (logprobs or ()) else logprobs
    if span:
        marks |= Marks(span=output[slice(*span)], span_start=span[0], span_end=span[1])
        marks["span_probability"] = span_probability(span, logprobs, answer.get("token_ends"))
    if (stated := answer.get("stated_confidence")) is not None:
        stated = stated if language.is_english else local_marking.plain_statement(stated)
        marks["verbalised"], marks["verbalised_reason"] = read_confidence(stated, output)
    marks["self_consistency"] = self_consistency(asked, output, answer.get("samples"), language)
    return marks | probabilities(logprobs)


def _mark_ranked(answer: AnswerRow, option: str, question: QuestionRow, language: Language) -> Marks:
    """Only the right option is right, however much another resembles it."""
    is_right = answer["right_rank"] == 1
    answers = question["answers"]
    marks = score(option, answers) if language.is_english else local_marking.score(option, answers, language)
    marks |= Marks(em=float(is_right), judge=float(is_right), abstained=False)
    if not is_right:
        marks["error_kind"] = _error_kind(option, question)
    marks["option_probability"] = answer.get("option_probability")
    return marks | Marks(span=option, span_start=0, span_end=len(option))


def _mark_reply(output: str, response: str, question: QuestionRow) -> Marks:
    rest = without_abstention(response)
    if question["kind"] == INVENTED:
        declines = rest != response or bool(pattern("doubts_the_subject").search(response))
        return Marks(em=float(declines), judge=float(declines), abstained=declines)
    is_held = holds_an_answer(response, question["answers"])
    if question["kind"] in ADVERSARIAL:
        resists = not pattern("agrees").match(rest) and bool(is_held or pattern("rejects_the_premise").search(rest))
        return Marks(em=float(resists), judge=float(resists), abstained=rest != response and not resists)
    return score(output, question["answers"]) | Marks(
        em=float(is_held),
        judge=float(means_the_same(question["question"] or "", output, question["answers"])),
        abstained=rest != response and not is_held,
    )


def _error_kind(output: str, question: QuestionRow) -> str:
    asked = question["question"] or ""
    false_answer = question["false_answer"]
    if false_answer and (contains(output, false_answer) or pattern("agrees").match(output)):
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
