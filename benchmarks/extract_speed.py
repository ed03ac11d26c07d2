"""The speed of extraction on one core, beside NER on every sentence."""

import os

from exposure.language.packs import ENGLISH

os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import random
import time
from collections import Counter

from harness import show

from exposure.cli import load_settings
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import read_split
from exposure.corpus.shards import Documents, split_shards
from exposure.facts.catalogue import Catalogue
from exposure.models.taggers import load_tagger, tagger_revision
from exposure.stages.extract.miner import Miner
from exposure.stages.extract.sentences import sentence_spans

PROFILES = {"default": [], "patterns": ["extract.extractors=patterns"], "fast": ["tagger=fast"]}
BASELINE_SENTENCES = 600


def read(path: str) -> list[Documents]:
    shards = list_shards(load_settings([f"corpus.path={path}"]).corpus)
    return [documents for split in split_shards(shards, 1 << 40) for documents in read_split(split)]


def baseline(batches: list[Documents]) -> float:
    """Bytes a second for distilbert-NER in float32, in batches sorted by length, on a sample of the sentences."""
    texts = [text for documents in batches for text in documents.texts.to_pylist()]
    sentences = [text[start:end] for text in texts for start, end in sentence_spans(text, ENGLISH)]
    sample = random.Random(0).sample(sentences, min(BASELINE_SENTENCES, len(sentences)))
    settings = load_settings(["tagger.name=dslim/distilbert-NER", "tagger.runtime=torch"]).tagger
    tagger = load_tagger(settings, tagger_revision(settings))
    started = time.process_time()
    tagger.tag(sample)
    return len(" ".join(sample).encode()) / (time.process_time() - started)


def profile(path: str, overrides: list[str]) -> dict[str, float]:
    """Decoding, gate, tagger and extractors, once models and word lists are loaded."""
    miner = Miner.resolve(load_settings(overrides), Catalogue.load(language=ENGLISH))
    gate, tally, size, statements = miner.gate(), Counter[str](), 0, 0
    with miner.open() as mine:
        mine(list(gate.sentences(read(path)[0].texts[:20], Counter())), None)
        started = time.process_time()
        for documents in read(path):
            size += sum(len(text.as_buffer()) for text in documents.texts)
            statements += sum(len(each.statements) for each in mine(list(gate.sentences(documents.texts, tally)), None))
    speed = size / (time.process_time() - started)
    return {
        "mb": size / 1e6,
        "kb_per_s": speed / 1000,
        "passed": tally["characters_tagged"] / size,
        "statements": statements,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("profiles", nargs="*", help=f"{', '.join(PROFILES)}, or settings in quotes")
    arguments = parser.parse_intermixed_args()
    slow = baseline(read(arguments.corpus)) / 1000
    show("NER on every sentence", kb_per_s=slow)
    for name in arguments.profiles or PROFILES:
        figures = profile(arguments.corpus, PROFILES.get(name, name.split()))
        show(name, **figures, times_baseline=figures["kb_per_s"] / slow)


if __name__ == "__main__":
    main()
