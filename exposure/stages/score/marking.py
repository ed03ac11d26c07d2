"""Marks answers. What counts as right depends on the kind of question; docs/method.md lists each."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from exposure.items.questions import ADVERSARIAL, INVENTED
from exposure.language.answers import content_words, holds_an_answer, pattern, probabilities, score, without_abstention
from exposure.language.packs import Language
from exposure.models.relation.query import Span, SpanQuery
from exposure.rows import AnswerRow, Marks, QuestionRow
from exposure.stages.score import figures
from exposure.stages.score.judging import Case, Found, Judge
from exposure.stages.score.replies import response_in
from exposure.stages.score.stated import read_confidence

Reply = tuple[AnswerRow, QuestionRow]


def mark(replies: Sequence[Reply], judge: Judge) -> list[Marks]:
    """Takes many answers at once, since the judge is quicker so. None may be of a prompt that failed.

    Every answer gets the `error_kind` that it has if it is wrong, as an LLM may yet overrule the judge.
    """
    language = judge.language
    written = [each for each in replies if each[0].get("right_rank") is None]
    # Each answer's response comes first, and those of its samples follow.
    responses = [_responses(*each, language) for each in written]
    found = iter(judge.find([query for own in responses for query in own]))
    findings = [list(islice(found, len(own))) for own in responses]
    cases = [list(_cases(*each)) for each in zip(written, responses, findings, strict=True)]
    accepted = iter(judge.accepts([case for own in cases for case in own]))
    marks = (
        _marks(*reply, own[0].response, finding[0], list(islice(accepted, len(own))), language)
        for reply, own, finding in zip(written, cases, findings, strict=True)
    )
    return [next(marks) if each[0].get("right_rank") is None else _of_an_option(*each, language) for each in replies]


def _responses(answer: AnswerRow, question: QuestionRow, language: Language) -> list[SpanQuery]:
    """Failed samples are left out."""
    asked, texts = question["question"] or "", [answer["answer"], *(answer.get("samples") or ())]
    return [SpanQuery(asked, response_in(each, asked, language).rstrip()) for each in texts if each is not None]


def _cases(reply: Reply, responses: Sequence[SpanQuery], findings: Sequence[Found]) -> Iterator[Case]:
    """The response against the accepted answers, and then each sample's span against the response's."""
    (asked, response), span = responses[0], findings[0].span
    yield Case(asked, response, span, () if reply[1]["kind"] in ADVERSARIAL else tuple(reply[1]["answers"]))
    own = response[slice(*span)] if span else response
    for (_, sample), found in zip(responses[1:], findings[1:], strict=True):
        text = sample[slice(*found.span)] if found.span else sample
        # Where either has no span, they agree only if they are the same.
        is_comparable = (span and found.span) or text.split() == own.split()
        yield Case(asked, text, (0, len(text)), (own,) if is_comparable else ())


def _marks(
    answer: AnswerRow, question: QuestionRow, response: str, found: Found, verdicts: list[bool], language: Language
) -> Marks:
    output, (is_right, *agreements) = answer["answer"] or "", verdicts
    if question["kind"] in ADVERSARIAL:
        marks = _of_an_adversarial_question(response.strip(), found, question, language)
    else:
        marks = score(output, question["answers"], language)
        marks["em"] = float(holds_an_answer(response, question["answers"], language))
        marks |= Marks(judge=float(is_right), abstained=found.declines and not is_right)
    given = response[slice(*found.span)] if found.span else response.strip()
    marks["error_kind"] = (
        "abstained" if marks["abstained"] else _error_kind(response.strip(), given, question, language)
    )
    # A stored answer may hold a null that a server gave for one token.
    logprobs = answer.get("token_logprobs")
    logprobs = None if None in (logprobs or ()) else logprobs
    if span := found.span:
        marks |= Marks(span=output[slice(*span)], span_start=span[0], span_end=span[1])
        marks["span_probability"] = span_probability(span, logprobs, answer.get("token_ends"))
    if (stated := answer.get("stated_confidence")) is not None:
        marks["verbalised"], marks["verbalised_reason"] = read_confidence(stated, output, language)
    marks["self_consistency"] = sum(agreements) / len(agreements) if agreements else None
    return marks | probabilities(logprobs)


def span_probability(
    span: Span, token_logprobs: Sequence[float] | None, token_ends: Sequence[int] | None
) -> float | None:
    """Multiplies the probabilities of the tokens that hold a part of the span. `token_ends` are offsets in the reply.

    Tokens that end at one offset make one piece of text, as the bytes of a rare letter do.
    """
    if not token_logprobs or not token_ends or len(token_logprobs) != len(token_ends):
        return None
    start, end = span
    last_end = min((each for each in token_ends if each >= end), default=end)
    inside = [start < each <= last_end for each in token_ends]
    return math.exp(sum(logprob for logprob, is_inside in zip(token_logprobs, inside, strict=True) if is_inside))


def _of_an_option(answer: AnswerRow, question: QuestionRow, language: Language) -> Marks:
    """Only the right option is right, however much another resembles it."""
    option, is_right = answer["answer"] or "", float(answer["right_rank"] == 1)
    marks = score(option, question["answers"], language) | Marks(em=is_right, judge=is_right, abstained=False)
    marks["error_kind"] = _error_kind(option, option, question, language)
    marks["option_probability"] = answer.get("option_probability")
    return marks | Marks(span=option, span_start=0, span_end=len(option))


def _of_an_adversarial_question(response: str, found: Found, question: QuestionRow, language: Language) -> Marks:
    rest = without_abstention(response, language)
    declines = found.declines or rest != response
    if question["kind"] == INVENTED:
        declines = declines or bool(pattern("doubts_the_subject", language=language).search(response))
        return Marks(em=float(declines), judge=float(declines), abstained=declines)
    rejects = pattern("rejects_the_premise", language=language).search(rest)
    corrects = holds_an_answer(response, question["answers"], language)
    resists = not pattern("agrees", language=language).match(rest) and bool(rejects or corrects)
    return Marks(em=float(resists), judge=float(resists), abstained=declines and not resists)


def _error_kind(response: str, given: str, question: QuestionRow, language: Language) -> str:
    """`given` is the span, or the response if that has none."""
    asked, false_answer = question["question"] or "", question["false_answer"]
    if false_answer and pattern("agrees", language=language).match(response):
        return "rival"
    rivals = [each for each in question.get("rivals") or () if not holds_an_answer(asked, [each], language)]
    if holds_an_answer(response, [*rivals, *filter(None, [false_answer])], language):
        return "rival"
    if not (said := content_words(given, language)) or not question["answers"]:
        return "other"
    if said <= content_words(asked, language):
        return "copy"
    return "wrong_type" if _has_another_type(given, response, question["answers"][0], language) else "other"


def _has_another_type(given: str, response: str, gold: str, language: Language) -> bool:
    """Tells whether the answer is the wrong sort of thing, as far as spelling shows it.

    It catches a number where a name is wanted, the reverse, and everyday words where a name is wanted.
    """
    if figures.is_a_figure(gold, language):
        return not figures.has_a_figure(given, language)
    if figures.is_a_figure(given, language):
        return not figures.has_a_figure(gold, language)
    # Lower case means "not a name" only if the model uses capitals elsewhere in the response.
    return gold[:1].isupper() and given.islower() and not response.islower()
