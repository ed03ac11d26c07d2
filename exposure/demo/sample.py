"""The prose that was written for the demo, and a way to write documents as parquet shards."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from exposure.identity import fingerprint
from exposure.models.hub import cache_folder

_SHARDS = 2


def bundled_text(name: str) -> str:
    return (files("exposure.demo") / name).read_text(encoding="utf-8")


def documents() -> list[str]:
    return [line for line in bundled_text("sample.txt").splitlines() if line and not line.startswith("#")]


def write_corpus(texts: Sequence[str] = ()) -> Path:
    """Writes these documents, or else those of the sample, into the cache. Returns their folder."""
    texts = list(texts) or documents()
    folder = cache_folder("demo") / fingerprint(texts)
    with FileLock(folder.with_suffix(".lock")):
        folder.mkdir(exist_ok=True)
        for number in range(_SHARDS):
            if not (file := folder / f"shard_{number:05}.parquet").exists():
                pq.write_table(pa.table({"text": texts[number::_SHARDS]}), file.with_suffix(".tmp"))
                file.with_suffix(".tmp").rename(file)
    return folder
