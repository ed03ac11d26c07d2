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
from exposure.stages.study import Study


@contextmanager
def trial(
    settings: Settings,
    texts: Sequence[str],
    items: Sequence[Mapping[str, Any]] = (),
    **changes: Mapping[str, Any],
) -> Iterator[Study]:
    """Each text is a document, in the row of its index. `changes` are sections of the settings."""
    with tempfile.TemporaryDirectory(prefix="exposure-") as name:
        folder = Path(name)
        values: dict[str, Any] = settings.model_dump() | {"store": str(folder / "store")}
        pq.write_table(pa.table({"text": texts}), folder / "texts.parquet", row_group_size=100)
        values["corpus"] |= {"path": str(folder / "texts.parquet"), "text_column": "text", "shards": []}
        if items:
            (folder / "items.json").write_text(json.dumps(items))
            values["items"]["path"] = str(folder / "items.json")
        for section, change in changes.items():
            values[section] |= change
        study = Study(Settings.model_validate(values), is_temporary=True)
        with study.exclusive():
            yield study
