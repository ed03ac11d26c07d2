"""Estimates what scanning the user's corpus will cost, by timing a sample of it on one core with no JVM."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from exposure.commands.verify_cost import estimate_verify
from exposure.corpus.reader import read_split
from exposure.corpus.shards import Documents, choose, split_shards
from exposure.errors import ExposureError
from exposure.rows import ItemRow
from exposure.stages.count.search import OUTPUTS, search, sought_in
from exposure.stages.extract.miner import miner_for
from exposure.store.schemas import SCHEMAS
from exposure.store.study import Study
from exposure.terminal import print_table

_SAMPLE_BYTES, _MOST_PLACES = 20_000_000, 64
_GATED_BYTES, _TAGGED_SENTENCES = 4_000_000, 200

Result = TypeVar("Result")


def estimate_passes(study: Study, items: Sequence[ItemRow]) -> list[dict[str, Any]]:
    sample, total = _sample(study)
    if not _size(sample):
        raise ExposureError(f"the sample of corpus.path {study.settings.corpus.location} holds no text")
    costs = {"extract": _extract(study, sample)} if study.settings.items.path is None else {}
    found: list[tuple[str, pa.Table]] = []
    if items:
        found, seconds = _count(study, sample, items)
        costs["count"] = seconds / _size(sample), _stored(_rows_of("hits", found)) / _size(sample)
    rows = [
        {"stage": stage, "core_hours": seconds * total / 3600, "storage_gb": stored * total / 1e9}
        for stage, (seconds, stored) in costs.items()
    ]
    print_table(f"About {total / 1e9:,.2f} GB of text, from a sample of {_size(sample) / 1e6:,.1f} MB", rows)
    print("Core-hours are this machine's, without Spark's own work. Storage is that of the tables that grow with text.")
    if items:
        seen = {row["item_id"]: row["co_mentions"] for row in _rows_of("counts", found).to_pylist()}
        passages = _rows_of("shard_candidates", found).to_pylist()
        estimate_verify(study, items, seen, max(total / _size(sample), 1), passages)
    return rows


def _sample(study: Study) -> tuple[list[Documents], int]:
    """Documents from random places of the corpus, and the bytes of all its text. A small corpus is read whole."""
    names = set(choose([shard.name for shard in study.shards], study.settings.corpus))
    splits = split_shards([shard for shard in study.shards if shard.name in names], 1)
    if (total := sum(split.size for split in splits)) <= _SAMPLE_BYTES:
        whole = [documents for split in splits for documents in read_split(split)]
        return whole, _size(whole)
    sample: list[Documents] = []
    for split in random.Random(study.settings.seed).sample(splits, min(len(splits), _MOST_PLACES)):
        if _size(sample) < _SAMPLE_BYTES and (first := next(read_split(split), None)):
            sample.append(first)
    return sample, total


def _extract(study: Study, sample: Sequence[Documents]) -> tuple[float, float]:
    """Seconds and stored bytes for each byte of text."""
    miner = miner_for(study.settings, study.catalogue)
    gate, step = miner.gate(), -(-_size(sample) // _GATED_BYTES)
    texts = pa.concat_arrays([each.texts for each in sample])[::step]
    size = max(pc.sum(pc.binary_length(texts)).as_py(), 1)
    list(gate.sentences(texts[:20], Counter()))
    sentences, gating = _timed(lambda: list(gate.sentences(texts, Counter())))
    some = sentences[:: -(-len(sentences) // _TAGGED_SENTENCES) or 1]
    with miner.open() as mine:
        mine(some[:1], None)
        mined, tagging = _timed(lambda: mine(some, None))
    rows = [row | {"sentence": each.text} for each, own in zip(some, mined, strict=True) for row in own.statements]
    scale = len(sentences) / max(len(some), 1)
    return (gating + scale * tagging) / size, scale * _stored(pa.Table.from_pylist(rows, SCHEMAS["mentions"])) / size


def _count(
    study: Study, sample: Sequence[Documents], items: Sequence[ItemRow]
) -> tuple[list[tuple[str, pa.Table]], float]:
    sought, _ = sought_in(study, pa.Table.from_pylist(list(items), SCHEMAS["items"]))
    list(search(sought, study.settings, None, iter(sample[:1])))
    return _timed(lambda: list(search(sought, study.settings, None, iter(sample))))


def _rows_of(name: str, found: Sequence[tuple[str, pa.Table]]) -> pa.Table:
    return pa.concat_tables([OUTPUTS[name].empty_table(), *(table for each, table in found if each == name)])


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def _size(sample: Sequence[Documents]) -> int:
    return sum(pc.sum(pc.binary_length(each.texts)).as_py() for each in sample)


def _stored(table: pa.Table) -> int:
    """The bytes that these rows add to a parquet file."""
    sinks = pa.MockOutputStream(), pa.MockOutputStream()
    for sink, rows in zip(sinks, (table, table[:0]), strict=True):
        pq.write_table(rows, sink, compression="zstd", write_statistics=False)
    return sinks[0].size() - sinks[1].size()
