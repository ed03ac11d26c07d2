"""The speed of extraction on one core, beside NER on every sentence. The method is in docs/benchmarks.md."""

import os

from exposure.language.packs import ENGLISH

os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import json
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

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


def profile_in(checkout: Path, path: str, overrides: list[str]) -> dict[str, float]:
    """Runs the same measurement with the code of another checkout, in a process of its own."""
    program = "import json, sys, extract_speed; print(json.dumps(extract_speed.profile(sys.argv[1], sys.argv[2:])))"
    environment = os.environ | {"PYTHONPATH": f"{checkout}{os.pathsep}{checkout / 'benchmarks'}"}
    # With -P, the current folder cannot put this checkout's code before the other's.
    command = [sys.executable, "-P", "-c", program, path, *overrides]
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    return json.loads(printed.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("profiles", nargs="*", help=f"{', '.join(PROFILES)}, or settings in quotes")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="also time the code in this folder")
    arguments = parser.parse_intermixed_args()
    slow = baseline(read(arguments.corpus)) / 1000
    print(json.dumps({"profile": "NER on every sentence", "kb_per_s": round(slow, 2)}), flush=True)
    for name in arguments.profiles or PROFILES:
        overrides = PROFILES.get(name, name.split())
        figures = profile(arguments.corpus, overrides)
        figures["times_baseline"] = figures["kb_per_s"] / slow
        if arguments.against:
            other = profile_in(arguments.against.resolve(), arguments.corpus, overrides)["kb_per_s"]
            figures |= {"other_kb_per_s": other, "times_other": figures["kb_per_s"] / other}
        print(
            json.dumps({"profile": name} | {key: round(value, 3) for key, value in figures.items()}),
            flush=True,
        )


if __name__ == "__main__":
    main()
