"""Finds documents by `doc_id`, which is the corpus's `id` or, without one, the shard's name and the row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from exposure.corpus.fetch import documents_at
from exposure.corpus.inspection import Shard
from exposure.corpus.patience import open_file
from exposure.corpus.reader import Documents, labels, read_split, split_shards
from exposure.errors import ExposureError, first_line
from exposure.progress import progress

_SHARD_AND_ROW = re.compile(r"(.+)_(\d{1,12})")
_THREADS = 8


def texts_by_id(shards: Sequence[Shard], doc_ids: Set[str]) -> dict[str, str]:
    """Leaves out the ids that name no document with a text. If an id repeats, its first document is taken."""
    rows = defaultdict(list)
    for place in filter(None, map(_SHARD_AND_ROW.fullmatch, doc_ids)):
        rows[place[1]].append(int(place[2]))
    ids = pa.array(list(doc_ids), pa.string())

    def look_in(shard: Shard) -> dict[str, str]:
        if shard.skipped_bytes is not None:
            return {}
        if not shard.group_rows:
            splits = split_shards([shard], sum(shard.group_bytes))
            return _wanted((documents for split in splits for documents in read_split(split)), doc_ids)
        return _wanted(documents_at(shard, [*rows.get(shard.name, ()), *_rows_with(shard, ids)]), doc_ids)

    texts: dict[str, str] = {}
    with ThreadPoolExecutor(_THREADS) as pool, progress("ask, fetching", len(shards), "shards") as update:
        for done, found in enumerate(pool.map(look_in, shards), 1):
            texts = found | texts
            update(done)
    return texts


def _rows_with(shard: Shard, ids: pa.Array) -> list[int]:
    """Reads only the column of ids, which is a small part of a parquet file."""
    if "id" not in shard.extra_columns:
        return []
    try:
        with open_file(shard.uri) as file:
            column = labels(pq.ParquetFile(file).read(["id"], use_threads=False)["id"].combine_chunks())
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"{shard.path} cannot be read: {first_line(error)}") from error
    return pc.indices_nonzero(pc.is_in(column, ids)).to_pylist()


def _wanted(batches: Iterable[Documents], doc_ids: Set[str]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for documents in batches:
        for row, doc_id in enumerate(documents.doc_ids()):
            if doc_id in doc_ids and (text := documents.texts[row].as_py().strip()):
                texts.setdefault(doc_id, text)
    return texts
