"""Invents a corpus, trains a model on it, runs Exposure on both, and compares what it reports with the truth."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from controlled_study.files import CHECKPOINTS, checkpoint, write_world
from controlled_study.measures import GIVEN, MINED, measure
from controlled_study.options import parse_options
from controlled_study.results import write_results
from controlled_study.training import train
from controlled_study.world import invent
from exposure import cli


def main(words: Sequence[str] | None = None) -> None:
    arguments = parse_options(words, "controlled_study", __doc__, "controlled-study", objects=21)
    folder = arguments.folder
    _prepare(folder, arguments.seed, arguments.objects, arguments.lessons, not arguments.open)

    def exposure(stage: str, store: str, *keys: str) -> None:
        cli.main([stage, f"store={folder / store}", *keys, *arguments.keys])

    corpus = f"corpus.path={folder / 'corpus'}"
    exposure("extract", MINED, corpus)
    given = (corpus, f"items.path={folder / 'facts.csv'}", "corpus.role=training")
    for stage in ("count", "verify", "ask"):
        exposure(stage, GIVEN, *given)
    for shards in CHECKPOINTS:
        model = ("model=transformers", f"model.name={checkpoint(folder, shards)}")
        exposure("answer", GIVEN, *model, f"corpus.first_shards={shards}")
    for stage in ("score", "report"):
        exposure(stage, GIVEN, *given)
    print(write_results(measure(folder), folder), end="")


def _prepare(folder: Path, seed: int, objects: int, lessons: int, final: bool) -> None:
    """The corpus and the checkpoints, unless an earlier run finished them."""
    done, recipe = folder / "trained.json", {"seed": seed, "objects": objects, "lessons": lessons, "final": final}
    if done.exists():
        if json.loads(done.read_text()) != recipe:
            sys.exit(f"error: {folder} was made with {done.read_text()}; choose another --folder")
        return
    write_world(invent(seed, objects, lessons, final), folder)
    started = time.monotonic()
    train(folder, seed)
    print(f"train: took {time.monotonic() - started:,.0f} s", flush=True)
    done.write_text(json.dumps(recipe))


if __name__ == "__main__":
    main()
