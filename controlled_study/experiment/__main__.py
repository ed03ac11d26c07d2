"""Trains along a shuffled order and checks `seen`. Then rewrites the corpus, trains again and measures the effect."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from controlled_study.experiment.design import ORIGINAL, READS, RETRAINED, REWRITTEN, label, read_order, write_design
from controlled_study.experiment.measures import measure
from controlled_study.experiment.results import write_results
from controlled_study.files import write_world
from controlled_study.options import parse_options
from controlled_study.training import train_on
from controlled_study.world import invent
from exposure import cli


def main(words: Sequence[str] | None = None) -> None:
    arguments = parse_options(words, "controlled_study.experiment", __doc__, "experiment", objects=6)
    folder, keys = arguments.folder, arguments.keys
    prepare(folder, arguments.seed, arguments.objects, arguments.lessons, not arguments.open, keys)
    _study(folder, ORIGINAL, "corpus", "facts.csv", {label(reads): reads for reads in READS}, keys)
    _study(folder, REWRITTEN, "rewritten", "facts-in-arms.csv", {RETRAINED: READS[-1]}, keys)
    print(write_results(measure(folder), folder), end="")


def prepare(folder: Path, seed: int, objects: int, lessons: int, final: bool, keys: Sequence[str]) -> None:
    """Makes both corpora and trains on each. What an earlier run finished is kept."""
    made, recipe = folder / "experiment.json", {"seed": seed, "objects": objects, "lessons": lessons, "final": final}
    if not made.exists():
        if folder.exists() and any(folder.iterdir()):
            sys.exit(f"error: {folder} is not empty; choose another --folder")
        write_world(invent(seed, objects, lessons, final), folder)
        write_design(folder, seed)
        made.write_text(json.dumps(recipe))
    elif json.loads(made.read_text()) != recipe:
        sys.exit(f"error: {folder} was made with {made.read_text()}; choose another --folder")

    def train(corpus: str, checkpoints: dict[int, Path]) -> None:
        if not (done := checkpoints[READS[-1]] / "finished").exists():
            train_on([folder / corpus / f"{shard}.parquet" for shard in read_order(folder)], checkpoints, folder, seed)
            done.touch()

    train("corpus", {reads: folder / label(reads) for reads in READS})
    if not (folder / "rewritten" / "_manifest.json").exists():
        given = (f"store={folder / ORIGINAL}", f"corpus.path={folder / 'corpus'}", f"items.path={folder / 'facts.csv'}")
        plan = (f"rewrite.items={folder / 'plan.csv'}", f"rewrite.to={folder / 'rewritten'}")
        cli.main(["rewrite", *given, *plan, *keys])
    train("rewritten", {READS[-1]: folder / RETRAINED})


def _study(folder: Path, store: str, corpus: str, facts: str, models: dict[str, int], keys: Sequence[str]) -> None:
    def exposure(stage: str, *own: str) -> None:
        cli.main([stage, f"store={folder / store}", *own, *keys])

    given = (f"corpus.path={folder / corpus}", f"items.path={folder / facts}", "corpus.role=training")
    for stage in ("count", "verify", "ask"):
        exposure(stage, *given)
    for name, reads in models.items():
        model = ("model=transformers", f"model.name={folder / name}", f"model.label={name}")
        exposure("answer", *model, f"training.order={folder / 'order.csv'}", f"training.reads={reads}")
    for stage in ("score", "report"):
        exposure(stage, *given)


if __name__ == "__main__":
    main()
