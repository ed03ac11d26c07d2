from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import corpus_at, write_shard

from exposure.corpus import reader
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import read_split
from exposure.corpus.shards import choose, split_shards
from exposure.errors import ExposureError


def batches(path, target_bytes=10**9):
    return [batch for split in split_shards(list_shards(corpus_at(path)), target_bytes) for batch in read_split(split)]


def test_names_are_relative_paths_and_strays_are_ignored(tmp_path):
    root = tmp_path / "my [corpus]"
    for name in ("b/0.parquet", "a/0.parquet", "_temporary/0.parquet", "a/1.parquet.tmp"):
        write_shard(root / name, ["text"])
    (root / "README.md").write_text("hello")
    (root / "c").symlink_to(write_shard(tmp_path / "elsewhere" / "0.parquet", ["text"]).parent)
    assert [shard.name for shard in list_shards(corpus_at(root))] == ["a/0", "b/0", "c/0"]
    assert [shard.name for shard in list_shards(corpus_at(tmp_path / "else*" / "*.parquet"))] == ["elsewhere/0"]


@pytest.mark.parametrize("target_bytes", [1, 200, 10**9])
def test_every_row_is_read_once_however_the_file_is_split(tmp_path, target_bytes):
    texts = [f"document {number}" for number in range(23)]
    found = batches(write_shard(tmp_path / "shard_7.parquet", texts, rows_per_group=4), target_bytes)
    assert [text for batch in found for text in batch.texts.to_pylist()] == texts
    assert [doc_id for batch in found for doc_id in batch.doc_ids()] == [f"shard_7_{row}" for row in range(23)]


def test_ids_sites_and_odd_text(tmp_path):
    text = pa.array([b"a", None, b"a", b"b\xed\xa0\x80"]).view(pa.string())
    urls = ["https://user@WWW.Example.org:80/a", None, "", "sub.example.org/b"]
    pq.write_table(pa.table({"text": text, "id": [5, None, 7, 8], "url": urls}), tmp_path / "s.parquet")
    (batch,) = batches(tmp_path)
    assert batch.texts.to_pylist() == ["a", "", "a", "b" + "\ufffd" * 3]
    assert batch.doc_ids() == ["5", "s_1", "7", "8"]
    assert batch.sites().to_pylist() == ["example.org", None, None, "sub.example.org"]
    assert len(set(batch.hashes())) == 3


def test_choosing_shards():
    names = ["a/0", "a/1", "b/0", "b/1"]
    assert choose(names, corpus_at(".", first_shards=3)) == names[:3]
    assert choose(names, corpus_at(".", shards=["b/*", "a/1"], first_shards=2)) == ["a/1", "b/0"]
    with pytest.raises(ExposureError, match="no shard matches 'c'"):
        choose(names, corpus_at(".", shards=["c"]))


def test_a_bad_file_stops_the_run_by_name(tmp_path):
    file = write_shard(tmp_path / "cut.parquet", ["text"])
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(ExposureError, match=r"cut\.parquet is not a readable parquet"):
        list_shards(corpus_at(tmp_path))
    pq.write_table(pa.table({"text": [1]}), file)
    with pytest.raises(ExposureError, match="holds int64, not text"):
        list_shards(corpus_at(tmp_path))


def test_tasks_share_one_large_row_group(tmp_path):
    texts = [f"document {number}" for number in range(2000)]
    splits = split_shards(list_shards(corpus_at(write_shard(tmp_path / "s.parquet", texts, 2000))), 1, 10_000)
    shares = [
        [row for each in read_split(split) for row in zip(each.doc_ids(), each.texts.to_pylist(), strict=True)]
        for split in splits
    ]
    assert len(shares) > 2 and all(shares)
    assert sorted(row for share in shares for row in share) == sorted(
        (f"s_{row}", text) for row, text in enumerate(texts)
    )


def test_a_document_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MOST_DOCUMENT_BYTES", 10)
    with pytest.raises(ExposureError, match=r"s\.parquet, row 1: a document of"):
        batches(write_shard(tmp_path / "s.parquet", ["short", "far too long"]))


@pytest.mark.parametrize("kind", [pa.uuid(), pa.binary(16), pa.binary()])
def test_ids_may_be_uuids(tmp_path, kind):
    given = UUID("f47ac10b-58cc-4372-a567-0e02b2c3d479")
    pq.write_table(pa.table({"text": ["a", "b"], "id": pa.array([given.bytes, None], kind)}), tmp_path / "s.parquet")
    assert batches(tmp_path)[0].doc_ids() == [str(given), "s_1"]


@pytest.mark.parametrize(
    "kind",
    [pa.null(), pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.dictionary(pa.int8(), pa.string())],
    ids=str,
)
def test_text_of_any_type_is_read(tmp_path, kind):
    texts = [None] * 300 if kind == pa.null() else ["é", None, "b"] * 100
    pq.write_table(pa.table({"text": pa.array(texts, kind)}), tmp_path / "s.parquet")
    found = batches(tmp_path)
    assert [text for batch in found for text in batch.texts.to_pylist()] == [text or "" for text in texts]
    assert sum(batch.count_without_text() for batch in found) == texts.count(None)
