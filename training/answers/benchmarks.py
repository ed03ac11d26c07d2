"""The public questions and replies that the answer model learns from, and the split of each question."""

import csv
import gzip
import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from exposure.errors import ExposureError
from exposure.models.relation.query import PassageQuery, ReplyQuery
from training.sources import Split, split_of


class Question(NamedTuple):
    text: str
    answers: tuple[str, ...]
    split: Split


class Reply(NamedTuple):
    row: int
    query: ReplyQuery
    correct: bool


class Benchmarks:
    def __init__(self, folder: Path) -> None:
        """`folder` has the training files, and lies beside items/."""
        self._train, self._items = folder, folder.parent / "items"

    @cached_property
    def questions(self) -> dict[str, Question]:
        """NQ's odd rows are for testing alone. SQuAD is split by article, and PopQA by question."""
        found = {}
        for number, row in enumerate(_rows(self._items / "NQ-open.dev.jsonl")):
            split = "test" if number % 2 else split_of_question(row["question"], dev=12, test=0)
            found[f"nq{number}"] = Question(row["question"], tuple(row["answer"]), split)
        for title, _, row in _asked(self._items / "squad-dev-v1.1.json"):
            answers = tuple(dict.fromkeys(each["text"] for each in row["answers"]))
            found[f"squad{row['id']}"] = Question(row["question"], answers, split_of(title))
        table = csv.DictReader(_text(self._items / "popqa_1000.tsv").splitlines(), delimiter="\t")
        popqa = {f"popqa{row['id']}": (row["question"], json.loads(row["possible_answers"])) for row in table}
        for row in _rows(self._items / "popqa_longtail.jsonl"):
            popqa[f"tail{row['question_id']}"] = row["question"], row["answers"]
        for name, (text, answers) in popqa.items():
            found[name] = Question(text, tuple(answers), split_of_question(text))
        return found

    def paragraphs(self, language: str, split: Split) -> list[list[PassageQuery]]:
        """The questions of each paragraph of SQuAD, or of its translation in XQuAD."""
        name = "squad-dev-v1.1.json" if language == "en" else f"xquad/xquad.{language}.json.gz"
        found: dict[str, list[PassageQuery]] = {}
        for _, text, row in _asked(self._items / name):
            start, answer = row["answers"][0]["answer_start"], row["answers"][0]["text"]
            if self.questions[f"squad{row['id']}"].split == split and text.startswith(answer, start):
                found.setdefault(text, []).append(PassageQuery(row["question"], text, (start, start + len(answer))))
        return list(found.values())

    def evouna(self, split: Split) -> list[Reply]:
        of_nq = {each.text: each.split for name, each in self.questions.items() if name.startswith("nq")}
        return [
            Reply(number, ReplyQuery(row["question"], row["answer"], tuple(row["answers"])), row["correct"])
            for number, row in enumerate(_rows(self._train / "evouna.jsonl.gz"))
            if of_nq.get(row["question"], split_of_question(row["question"])) == split
        ]


def split_of_question(text: str, dev: int = 10, test: int = 20) -> Split:
    share = xxhash.xxh64_intdigest(text.casefold().encode()) % 100
    return "dev" if share < dev else "test" if share < dev + test else "train"


def _asked(file: Path) -> Iterator[tuple[str, str, dict[str, Any]]]:
    for article in json.loads(_text(file))["data"]:
        for paragraph in article["paragraphs"]:
            yield from ((article["title"], paragraph["context"], row) for row in paragraph["qas"])


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in _text(file).split("\n") if line]


def _text(file: Path) -> str:
    if not file.is_file():
        raise ExposureError(f"the training data lacks {file}; the card of the answer model lists its files")
    return (gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()).decode()
