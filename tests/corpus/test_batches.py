"""Batches are bounded in bytes, and no row is lost or repeated wherever they are cut."""

import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import corpus_at

from exposure.corpus import reader
from exposure.corpus.formats.base import Format
from exposure.corpus.formats.parquet import Parquet
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import fetch_rows
from exposure.corpus.shards import split_shards


def only_shard(path):
    (shard,) = list_shards(corpus_at(path))
    return shard


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", ["plain", "dictionary", "lines", "array"])
def test_batches_are_small_and_tasks_in_turns_cover_each_row_once(tmp_path, monkeypatch, form, seed):
    monkeypatch.setattr(Format, "batch_bytes", 1000)
    chance = random.Random(seed)
    sizes = [0, 1] * 150 + chance.choices([0, 3, 200, 999, 1000, 2500], k=60) + [400] * 20
    texts = [chance.choice("ab") * size for size in sizes]
    if form in ("lines", "array"):
        rows = [{"text": text} for text in texts]
        (tmp_path / "s.json").write_text(json.dumps(rows) if form == "array" else "\n".join(map(json.dumps, rows)))
    else:
        options = {"row_group_size": chance.choice([70, 1000]), "use_dictionary": form == "dictionary"}
        pq.write_table(pa.table({"text": texts}), tmp_path / "s.parquet", **options)
    splits = split_shards([shard := only_shard(tmp_path)], chance.choice([1, 10**9]), 3000)
    batches = [(each.first_row, each.texts.to_pylist()) for split in splits for each in reader.read_split(split)]
    assert any(split.turns > 1 for split in splits)
    assert sorted(row for first, own in batches for row in enumerate(own, first)) == list(enumerate(texts))
    assert all(len(own) == 1 or (0 < len(own) <= 256 and sum(map(len, own)) <= 1000) for _, own in batches)
    assert fetch_rows(shard, [1, 333]) == {1: texts[1], 333: texts[333]}


def test_repeated_long_texts_are_not_decoded_all_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(Format, "batch_bytes", 100_000)
    pq.write_table(pa.table({"text": ["a" * 50_000] * 300}), file := tmp_path / "s.parquet")
    (split,) = split_shards([only_shard(file)], 1)
    before = pa.total_allocated_bytes()
    assert max(pa.total_allocated_bytes() for _ in reader.read_split(split)) - before < 6_000_000


def test_arrow_heeds_a_new_batch_size_while_it_reads(tmp_path):
    """If it did not, every read would stay at one row and a scan would crawl."""
    pq.write_table(pa.table({"text": ["a"] * 600}), file := tmp_path / "s.parquet")
    (split,) = split_shards([only_shard(file)], 1)
    with open(file, "rb") as opened:
        pieces = [list(map(len, each.to_batches())) for each in Parquet().batches(opened, split, ["text"])]
    assert pieces == [[1, 255], [256], [88]]
