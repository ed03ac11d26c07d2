"""Accuracy and speed of the taggers on a CoNLL file such as WikiGold."""

import os

os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import re
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from harness import show

from exposure.cli import load_settings
from exposure.facts.types import PARENT, Entity
from exposure.models.taggers import load_tagger, sparknlp, tagger_revision
from exposure.models.taggers.transformer import join_words
from exposure.store.study import Study

TAGGERS = (
    "tagger=fast",
    "tagger.runtime=int8",
    "tagger.runtime=onnx",
    "tagger.runtime=torch",
    "tagger=sparknlp",
    "tagger=multilingual",
)
CONLL_TAGS = {"PERSON": "PER", "PLACE": "LOC", "ORGANISATION": "ORG"}


def read_conll(path: str) -> list[tuple[str, list[Entity]]]:
    """Tokens are joined into running text, with no space before punctuation."""
    sentences = []
    for block in re.split(r"\n\s*\n", Path(path).read_text(encoding="utf-8").strip()):
        text, words = "", []
        for token, *_, tag in map(str.split, block.splitlines()):
            text += " " * bool(text and text[-1] != "(" and not re.fullmatch(r"[.,;:)!?]|'s", token))
            words.append(Entity(len(text), len(text) + len(token), tag, 1))
            text += token
        if "-DOCSTART-" not in text:
            sentences.append((text, join_words(words)))
    return sentences


def tag(override: str, texts: Sequence[str]) -> tuple[list[list[Entity]], float]:
    """The entities, and the seconds on one core once the model is loaded."""
    with tempfile.TemporaryDirectory() as store:
        settings = load_settings([*override.split(), f"store={store}", "spark.master=local[1]"])
        revision = tagger_revision(settings.tagger)
        if settings.tagger.engine != "sparknlp":
            tagger = load_tagger(settings.tagger, revision)
            tagger.tag(["Ada Lovelace left London."])
            started = time.process_time()
            return tagger.tag(texts), time.process_time() - started
        frame = Study(settings, True).spark.createDataFrame(list(enumerate(texts)), "id long, sentence string")
        tagged = sparknlp.annotate(frame, settings.tagger.name, revision, settings.tagger.batch_size)
        tagged.where("id < 16").collect()
        started = time.perf_counter()
        rows = sorted(tagged.collect(), key=lambda row: row.id)
        return [sparknlp.entities_of(row.sentence, row.tags) for row in rows], time.perf_counter() - started


def f1(found: Sequence[Sequence[Entity]], gold: Sequence[Sequence[Entity]], with_types: bool) -> float:
    def spans(sentences: Sequence[Sequence[Entity]]) -> set[tuple[object, ...]]:
        return {
            (number, each.start, each.end, with_types and conll_tag(each.type))
            for number, entities in enumerate(sentences)
            for each in entities
        }

    ours, theirs = spans(found), spans(gold)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def conll_tag(kind: str) -> str:
    return kind if kind in CONLL_TAGS.values() else CONLL_TAGS.get(PARENT.get(kind, ""), "MISC")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conll", help="the labelled sentences")
    parser.add_argument("taggers", nargs="*", default=TAGGERS, help="the settings of each tagger, in quotes")
    arguments = parser.parse_args()
    texts, gold = zip(*read_conll(arguments.conll), strict=True)
    for override in arguments.taggers:
        found, seconds = tag(override, texts)
        speed = len("".join(texts).encode()) / seconds / 1000
        show(override, f1=f1(found, gold, True), span_f1=f1(found, gold, False), kb_per_s=speed)


if __name__ == "__main__":
    main()
