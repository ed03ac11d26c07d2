"""The demo's corpus, as parquet shards."""

from importlib.resources import files
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from exposure.identity import fingerprint
from exposure.models.hub import cache_folder

_SHARDS = 2


def documents() -> list[str]:
    lines = (files("exposure.demo") / "sample.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def write_corpus() -> Path:
    texts = documents()
    folder = cache_folder("demo") / fingerprint(texts)
    with FileLock(folder.with_suffix(".lock")):
        folder.mkdir(exist_ok=True)
        for number in range(_SHARDS):
            if not (file := folder / f"shard_{number:05}.parquet").exists():
                pq.write_table(pa.table({"text": texts[number::_SHARDS]}), file.with_suffix(".tmp"))
                file.with_suffix(".tmp").rename(file)
    return folder
