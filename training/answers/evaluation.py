"""The figures of an answer model, on questions that it was not trained on. Replies are marked as `score` marks them."""

import random
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from exposure.language.answers import contains
from exposure.language.packs import language_of
from exposure.models.relation.answer_model import AnswerModel
from exposure.models.relation.finetuning import Figures
from exposure.models.relation.query import ReplyQuery
from exposure.rows import Marks
from exposure.stages.score.judging import Judge
from exposure.stages.score.marking import Reply, mark
from training.answers.benchmarks import Benchmarks
from training.answers.labels import places
from training.sources import Sources, Split

_LONG_REPLY, _MOST_REPLIES, _MOST_PARAGRAPHS = 20, 3000, 150


def figures(model: AnswerModel, sources: Sources, benchmarks: Benchmarks, split: Split) -> Iterator[str]:
    labelled = list(places(sources, benchmarks, split))
    groups = {
        "candidates for NQ": [each for each in labelled if each.item.startswith("nq")],
        "candidates for SQuAD and PopQA": [
            each for each in labelled if each.item.startswith(("squad", "popqa", "tail"))
        ],
        "German, Spanish, French and Chinese": [each for each in labelled if each.corpus.startswith("languages")],
    }
    for name, own in groups.items():
        if own:
            scores = [each.score for each in model.read([each.query for each in own])]
            yield f"{name}: {Figures.of(scores, [each.answers for each in own])}"

    for language in ("en", "de", "es", "zh"):
        asked = [query for own in benchmarks.paragraphs(language, split) for query in own]
        readings = model.read(random.Random(0).sample(asked, min(len(asked), _MOST_PARAGRAPHS)))
        share = np.mean([each.score >= 0.5 for each in readings])
        yield f"own paragraphs of SQuAD or XQuAD, {language}: recall {share:.3f} of {len(readings)}"

    replies = benchmarks.evouna(split)
    replies = random.Random(0).sample(replies, min(len(replies), _MOST_REPLIES))
    marks = marks_of(model, [each.query for each in replies])
    correct, is_long = np.array([(each.correct, len(each.query.reply.split()) > _LONG_REPLY) for each in replies]).T
    for name in ("judge", "em"):
        agrees = np.array([each.get(name) for each in marks]) == correct
        for rows, own in (("all", agrees), ("long replies", agrees[is_long])):
            yield f"EVOUNA, {name}, {rows}: agreement {own.mean():.3f} of {len(own):,}"
    spans = [
        (own.get("span", ""), each.query)
        for each, own in zip(replies, marks, strict=True)
        if each.correct and any(contains(each.query.reply, answer) for answer in each.query.answers)
    ]
    holds = np.mean([any(contains(span, answer) for answer in query.answers) for span, query in spans])
    words = np.mean([len(span.split()) for span, _ in spans])
    yield f"the span holds the answer: {holds:.3f} of {len(spans):,}, with {words:.1f} words on average"


def marks_of(model: AnswerModel, queries: Sequence[ReplyQuery], language: str = "en") -> list[Marks]:
    asked = {"kind": "given", "false_answer": None}
    replies = [
        ({"answer": each.reply}, asked | {"question": each.question, "answers": each.answers}) for each in queries
    ]
    return mark(cast(list[Reply], replies), Judge(language_of(language), model.read))
