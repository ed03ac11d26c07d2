"""The relation model on model-labelled passages in each language with a pack. The method is in docs/benchmarks.md."""

import argparse
import csv
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq
from sklearn.metrics import precision_recall_fscore_support

from exposure.cli import load_settings
from exposure.facts.catalogue import Catalogue
from exposure.facts.language import language_of
from exposure.matching.passages import cut_passage
from exposure.models.verifiers.claim import Claim, Mention
from exposure.models.verifiers.panel import Panel
from training.sources import split_of

LABELS = Path(__file__).parent / "data" / "language_labels.csv"


@cache
def texts_of(folder: Path) -> list[str]:
    return pq.read_table(folder)["text"].to_pylist()


def labelled(corpora: Path, code: str) -> Iterator[tuple[Claim, bool]]:
    """The file holds only the places of the two names in the public corpora."""
    catalogue = Catalogue.load(language=language_of(code))
    with LABELS.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["language"] == code]
    for row in rows:
        text = texts_of(corpora / row["corpus"] / code)[int(row["row"])]
        one, other = ((int(row[f"{role}_start"]), int(row[f"{role}_end"])) for role in ("subject", "object"))
        cut = cut_passage(text, one, other, catalogue.language)
        subject = Mention(text[slice(*one)], cut.subject_start, cut.subject_end, True)
        object_ = Mention(text[slice(*other)], cut.object_start, cut.object_end, True)
        claim = Claim(subject, catalogue.describe(row["relation"]), object_, cut.passage, catalogue.language)
        yield claim, row["stated"] == "1"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds languages/CODE and parallel/CODE")
    parser.add_argument("overrides", nargs="*", help="verify.* keys")
    arguments = parser.parse_args()
    settings = load_settings(arguments.overrides).verify
    held_out: list[tuple[bool, bool]] = []
    for code in ("de", "es", "fr", "zh"):
        claims, stated = zip(*labelled(arguments.corpora, code), strict=True)
        with Panel.resolve(settings, language=language_of(code)).open() as judge:
            accepted = [(verdict.score or 0) >= settings.threshold for verdict in judge(claims)]
        pairs = list(zip(stated, accepted, strict=True))
        own = [pair for pair, claim in zip(pairs, claims, strict=True) if split_of(claim.subject.name) != "train"]
        show(code, pairs)
        show(f"{code}, held out", own)
        held_out += own
    show("all held out", held_out)


def show(part: str, pairs: list[tuple[bool, bool]]) -> None:
    stated, accepted = zip(*pairs, strict=True)
    figures = precision_recall_fscore_support(stated, accepted, average="binary")[:3]
    rounded = dict(zip(("precision", "recall", "f1"), (round(each, 2) for each in figures), strict=True))
    print(json.dumps({"part": part, "passages": len(stated), "stated": sum(stated)} | rounded))


if __name__ == "__main__":
    main()
