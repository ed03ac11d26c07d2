"""A study that lasts only as long as one validation."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from exposure.settings import Settings
from exposure.study.study import Study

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
