"""A study that lasts only as long as one validation."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from exposure.estimates import Estimate, from_resamples, resampling_weights
from exposure.settings import Settings
from exposure.store.study import Study

Rows = Sequence[Mapping[str, Any]]


@contextmanager
def trial(
    settings: Settings, texts: Sequence[str] = (), items: Rows = (), answers: Rows = (), candidates: int | None = None
) -> Iterator[Study]:
    """Yields a study in a temporary folder, in whose corpus text number n is the document in row n."""
    with tempfile.TemporaryDirectory(prefix="exposure-") as name:
        folder = Path(name)
        values: dict[str, Any] = settings.model_dump() | {"store": str(folder / "store"), "other_languages": {}}
        pq.write_table(pa.table({"text": pa.array(texts, pa.string())}), folder / "texts.parquet", row_group_size=100)
        values["corpus"] |= {"path": str(folder / "texts.parquet"), "text_column": "text", "shards": []}
        values["corpus"]["where"] = None
        values["count"]["candidates"] = candidates or settings.count.candidates
        for section, rows in (("items", items), ("answers", answers)):
            (folder / f"{section}.json").write_text(json.dumps(rows))
            values[section]["path"] = str(folder / f"{section}.json") if rows else None
        study = Study(Settings.model_validate(values), is_temporary=True)
        with study.exclusive():
            yield study


def halves(is_for_tuning: Sequence[bool]) -> dict[str, list[int]]:
    """The row numbers of the held-out half, the tuning half and the whole. An empty half is left out."""
    rows = range(len(is_for_tuning))
    parts = {"held out": [n for n in rows if not is_for_tuning[n]], "tuning": [n for n in rows if is_for_tuning[n]]}
    return {name: part for name, part in (parts | {"all": list(rows)}).items() if part}


def agreement(labels: Sequence[bool], verdicts: Sequence[bool], facts: Sequence[str]) -> dict[str, Estimate]:
    """Intervals come from a seeded bootstrap over facts, since the passages of one fact are alike."""
    names, fact = np.unique(facts, return_inverse=True)
    cells = np.zeros((len(names), 4))
    np.add.at(cells, (fact, 2 * np.array(labels, int) + np.array(verdicts, int)), 1)
    true_no, false_yes, false_no, true_yes = (resampling_weights(len(names)) @ cells).T
    fractions = {
        "accuracy": (true_yes + true_no, true_yes + true_no + false_yes + false_no),
        "precision": (true_yes, true_yes + false_yes),
        "recall": (true_yes, true_yes + false_no),
        "f1": (2 * true_yes, 2 * true_yes + false_yes + false_no),
    }
    return {name: from_resamples(len(labels), *parts) for name, parts in fractions.items()}
