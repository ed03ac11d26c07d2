"""The speed of extraction on one core, beside NER on every sentence. The method is in docs/benchmarks.md."""

import os

os.environ["OMP_NUM_THREADS"] = "1"

import json
import random
import sys
import time
from collections import Counter

from exposure.cli import load_settings
from exposure.corpus.reader import Documents, read_split, split_shards
from exposure.corpus.shards import list_shards
from exposure.facts.catalogue import Catalogue
from exposure.facts.sentences import sentence_spans
from exposure.models.extractors.miner import Miner
from exposure.models.taggers import load_tagger, tagger_revision

PROFILES = {"default": [], "patterns": ["extract.extractors=patterns"], "fast": ["tagger=fast"]}
BASELINE_SENTENCES = 600


def read(path: str) -> list[Documents]:
    shards = list_shards(load_settings([f"corpus.path={path}"]).corpus)
    return [documents for split in split_shards(shards, 1 << 40) for documents in read_split(split)]


def baseline(batches: list[Documents]) -> float:
    """Bytes a second for distilbert-NER in float32, in batches sorted by length, on a sample of the sentences."""
    texts = [text for documents in batches for text in documents.texts.to_pylist()]
    sentences = [text[start:end] for text in texts for start, end in sentence_spans(text)]
    sample = random.Random(0).sample(sentences, min(BASELINE_SENTENCES, len(sentences)))
    settings = load_settings(["tagger.name=dslim/distilbert-NER", "tagger.runtime=torch"]).tagger
    tagger = load_tagger(settings, tagger_revision(settings))
    started = time.process_time()
    tagger.tag(sample)
    return len(" ".join(sample).encode()) / (time.process_time() - started)


def profile(path: str, overrides: list[str]) -> dict[str, float]:
    """Decoding, gate, tagger and extractors, once models and word lists are loaded."""
    miner = Miner.resolve(load_settings(overrides), Catalogue.load())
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


def main(path: str, *profiles: str) -> None:
    slow = baseline(read(path)) / 1000
    print(json.dumps({"profile": "NER on every sentence", "kb_per_s": round(slow, 2)}), flush=True)
    for name in profiles or PROFILES:
        figures = profile(path, PROFILES.get(name, name.split()))
        figures["times_baseline"] = figures["kb_per_s"] / slow
        print(
            json.dumps({"profile": name} | {key: round(value, 3) for key, value in figures.items()}),
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
