"""Which examples the shipped answer model is trained on.

It starts from the verifier of facts. The first round reads public data and the labelled spans. The second adds our own
labelled passages and written replies, the third near misses, and the fourth echoes and side remarks.
"""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from exposure.language.passages import locate
from exposure.models.relation.query import AnswerExample, PassageQuery, SpanQuery
from training.answers import labels, written
from training.answers.benchmarks import Benchmarks
from training.sources import Sources
from training.verifier import recipe as of_the_verifier

DESIGN = of_the_verifier.DESIGN.model_copy(update={"for_answers": True})
SEED, STEP_SIZE = 23, 32
LEARNING_RATES = (6e-5, 5e-5, 4e-5, 2.5e-5)
# The later rounds begin to learn the labelled passages by heart, so the model is an average of the rounds.
SHARES_OF_THE_ROUNDS = (0, 0.35, 0.15, 0.5)
# The share of each source that each round reads.
_SHARES = {
    "labelled spans": (0.55, 0.3, 0.65, 0.25),
    "plain replies of EVOUNA": (0.3, 0.15, 0.2, 0.5),
    "other replies of EVOUNA": (1, 0.6, 0.9, 1),
    "spans of plain replies": (0.25, 0.1, 0.12, 0.08),
    "SQuAD": (0.2, 0.04, 0.03, 0.01),
    "XQuAD": (0.6, 0.36, 0.2, 0.05),
    "candidates for written questions": (0, 0, 1, 0.15),
    "unlikely candidates": (0, 0.4, 0.2, 0.15),
    "other passages": (0, 0.9, 0.5, 0.3),
    "short answers to NQ": (0, 0.8, 0.6, 0.3),
    "written replies": (0, 1, 0.5, 0.25),
    "written pairs": (0, 0, 1, 0.35),
    "written sentences": (0, 0, 0, 1),
    "frames": (0, 0.7, 0.85, 0.2),
}
_FRAMES_IN_A_LANGUAGE = 850
_NAME_OR_NUMBER = re.compile(r"\d+|(?<= )[A-Z][\w-]+")

Sourced = Iterator[tuple[str, AnswerExample]]


def examples(sources: Sources, benchmarks: Benchmarks, round_: int) -> list[AnswerExample]:
    chance = random.Random(f"{SEED} {round_}")
    everything = chain(
        _of_evouna(benchmarks),
        _of_places(sources, benchmarks),
        _of_written_replies(benchmarks, chance),
        _of_paragraphs(benchmarks, chance),
    )
    found = [example for source, example in everything if chance.random() < _SHARES[source][round_]]
    return chance.sample(found, len(found))


def _of_evouna(benchmarks: Benchmarks) -> Sourced:
    """Most right replies plainly hold an accepted answer. They teach the judge little, but show where the span is."""
    yield from (("labelled spans", each) for each in labels.spans(benchmarks, "train"))
    for _, query, correct in benchmarks.evouna("train"):
        span = locate(query.reply, query.answers) if correct else None
        yield "plain replies of EVOUNA" if span else "other replies of EVOUNA", AnswerExample(query, (correct,))
        if span and not locate(query.question, query.answers):
            yield "spans of plain replies", AnswerExample(SpanQuery(query.question, query.reply), (False,), span)


def _of_places(sources: Sources, benchmarks: Benchmarks) -> Sourced:
    for place in labels.places(sources, benchmarks, "train"):
        if place.band is not None and not place.item:
            yield "candidates for written questions", place.example
        else:
            is_unlikely = not place.answers and place.band in (0, 1)
            yield "unlikely candidates" if is_unlikely else "other passages", place.example


def _of_written_replies(benchmarks: Benchmarks, chance: random.Random) -> Sourced:
    for replies in written.by_question("nq", "train", benchmarks.questions):
        yield from (("short answers to NQ", each.to_judge) for each in replies)
    for language in written.LANGUAGES:
        for source, own in (
            ("written replies", chain(*written.by_question(language, "train"))),
            ("written pairs", chain(*written.by_question(f"pairs_{language}", "train"))),
            ("written sentences", chain(*written.by_question(f"sentences_{language}", "train"))),
            ("frames", islice(written.framed(language, chance), _FRAMES_IN_A_LANGUAGE)),
        ):
            for each in own:
                yield source, each.to_judge
                # The span of a bare reply is seldom asked for.
                if chance.random() < (0.08 if each.is_bare else 0.55):
                    yield source, each.to_find


def _of_paragraphs(benchmarks: Benchmarks, chance: random.Random) -> Sourced:
    """Questions of SQuAD and XQuAD, each as it is or spoilt."""
    for language in ("en", "de", "es", "zh"):
        asked = [(query, others) for others in benchmarks.paragraphs(language, "train") for query in others]
        for query, others in asked:
            spoilt = chance.random() < 0.55 and _spoilt(query, others, chance.choice(asked)[0], chance)
            yield "SQuAD" if language == "en" else "XQuAD", AnswerExample(spoilt or query, (not spoilt,))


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
