"""Which examples the shipped answer model is trained on.

It starts from the verifier of facts. The first round reads public data and the labelled spans, and the later ones
mostly our own labelled passages and written replies.
"""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

from exposure.matching.passages import locate
from exposure.models.relation.folder import Calibration
from exposure.models.relation.query import AnswerExample, PassageQuery, SpanQuery
from training.answers import labels, written
from training.answers.benchmarks import Benchmarks
from training.sources import Sources
from training.verifier import recipe as of_the_verifier

DESIGN = of_the_verifier.DESIGN.model_copy(update={"for_answers": True})
SEED, STEP_SIZE = 23, 32
LEARNING_RATES = (6e-5, 5e-5, 3e-5)
CALIBRATION = Calibration()
_NAME_OR_NUMBER = re.compile(r"\d+|(?<= )[A-Z][\w-]+")
T = TypeVar("T")


def examples(sources: Sources, benchmarks: Benchmarks, round_: int) -> list[AnswerExample]:
    chance = random.Random(f"{SEED} {round_}")
    found = [
        *_of_evouna(benchmarks, round_, chance),
        *_of_paragraphs(benchmarks, round_, chance),
        *_some(list(labels.spans(benchmarks, "train")), (1, 0.5, 0.6)[round_], chance),
    ]
    if round_:
        found += [*_of_places(sources, benchmarks, round_, chance), *_of_written_replies(benchmarks, round_, chance)]
    return chance.sample(found, len(found))


def _some(rows: Sequence[T], share: float, chance: random.Random) -> list[T]:
    return [each for each in rows if chance.random() < share]


def _of_evouna(benchmarks: Benchmarks, round_: int, chance: random.Random) -> Iterator[AnswerExample]:
    """Most right replies hold an accepted answer. They teach the judge little, but show where the span is."""
    for _, query, correct in benchmarks.evouna("train"):
        span = locate(query.reply, query.answers)
        if chance.random() < ((0.3, 0.15, 0.2)[round_] if correct and span else (1, 0.6, 0.8)[round_]):
            yield AnswerExample(query, (correct,))
        is_an_echo = locate(query.question, query.answers)
        if correct and span and not is_an_echo and chance.random() < (0.25, 0.1, 0.15)[round_]:
            yield AnswerExample(SpanQuery(query.question, query.reply), (False,), span)


def _of_places(sources: Sources, benchmarks: Benchmarks, round_: int, chance: random.Random) -> Iterator[AnswerExample]:
    """Candidates of little relevance that do not answer are easy, and most of them are left out."""
    for place in labels.places(sources, benchmarks, "train"):
        if place.answers or place.band not in (0, 1) or chance.random() < 0.4:
            yield place.example


def _of_written_replies(benchmarks: Benchmarks, round_: int, chance: random.Random) -> Iterator[AnswerExample]:
    for replies in written.by_question("nq", "train", benchmarks.questions):
        yield from (each.to_judge for each in _some(replies, 0.8, chance))
    for language in written.LANGUAGES:
        replies = [each for own in written.by_question(language, "train") for each in own]
        for each in (*replies, *islice(written.framed(language, chance), 600)):
            yield each.to_judge
            # The span of a bare reply is seldom asked for.
            if chance.random() < (0.08 if each.is_bare else 0.55):
                yield each.to_find


def _of_paragraphs(benchmarks: Benchmarks, round_: int, chance: random.Random) -> Iterator[AnswerExample]:
    """Questions of SQuAD and XQuAD, each as it is or spoilt."""
    for language in ("en", "de", "es", "zh"):
        paragraphs = benchmarks.paragraphs(language, "train")
        asked = [(query, others) for others in paragraphs for query in others]
        count = (1500, 300, 200) if language == "en" else (500, 300, 200)
        for query, others in chance.sample(asked, count[round_]):
            spoilt = chance.random() < 0.55 and _spoilt(query, others, chance.choice(asked)[0], chance)
            yield AnswerExample(spoilt or query, (not spoilt,))


def _spoilt(
    query: PassageQuery, others: Sequence[PassageQuery], unrelated: PassageQuery, chance: random.Random
) -> PassageQuery | None:
    """The question about another name or number, or with the answer to another question on the paragraph."""
    names = [each for each in _NAME_OR_NUMBER.findall(query.question) if each in query.passage]
    if names and chance.random() < 0.5:
        name = chance.choice(names)
        strangers = [each for each in _NAME_OR_NUMBER.findall(unrelated.passage) if each.isdigit() == name.isdigit()]
        if strangers := [each for each in strangers if each not in query.passage]:
            return query._replace(question=query.question.replace(name, chance.choice(strangers)))
    own = query.passage[slice(*query.answer)]
    texts = {each.answer: each.passage[slice(*each.answer)] for each in others}
    apart = [span for span, text in texts.items() if own not in text and text not in own]
    alike = [span for span in apart if texts[span][0].isdigit() == own[0].isdigit()] or apart
    return query._replace(answer=chance.choice(alike)) if alike else None
