"""Marks one reply, by rules alone or with the shipped answer model."""

from exposure.language.packs import language_of
from exposure.models.relation.answer_model import load_answer_model
from exposure.stages.score.judging import Judge
from exposure.stages.score.marking import mark

FRANCE = {"question": "What is the capital of France?", "kind": "template", "answers": ["Paris"], "false_answer": None}


def by_rules(reply, question=FRANCE, language="en", read=None, **more):
    return mark([({"answer": reply, **more}, FRANCE | question)], Judge(language_of(language), read))[0]


def by_the_model(reply, question=FRANCE, language="en", **more):
    return by_rules(reply, question, language, load_answer_model().read, **more)


def odd_text(chance, most_parts):
    parts = ["\n", "", "İ", "²", "½", "٣", "😀", "\u0301", "9" * 40, "1e9", "-", '"', "1,5", "1.000", ".", "?", "**"]
    parts += ["Paris", "not", "or", "two", "million", "<think>", "</think>", "德国", "二", "1879-03-14", "31 May 1900"]
    return chance.choice([" ", " ", ""]).join(chance.choices(parts, k=chance.randrange(most_parts)))
