import json
import os

import pyarrow as pa
import pytest

from exposure.cli import load_settings
from exposure.corpus.fetch import fetch_rows
from exposure.corpus.reader import read_split, split_shards
from exposure.corpus.shards import list_shards
from exposure.errors import ExposureError

ROWS = [{"text": f"Text {row} \ud83d é\u2028", "metadata": {"url": "http://www.a.example/b"}} for row in range(1100)]
DATA = ("\ufeff" + "\r\n\n".join(map(json.dumps, ROWS))).encode()


def shards(path, *more):
    return list_shards(load_settings([f"corpus.path={path}", *more]).corpus)


def read(path, *more):
    return [documents for split in split_shards(shards(path, *more), 1, 1000) for documents in read_split(split)]


@pytest.mark.parametrize(("name", "codec"), [("a.jsonl", None), ("a.json.gz", "gzip"), ("a.jsonl.zst", "zstd")])
def test_tasks_share_a_file_and_every_row_is_read_once(tmp_path, name, codec):
    halves = DATA[:5000], DATA[5000:]
    (tmp_path / name).write_bytes(
        b"".join(pa.compress(each, codec, asbytes=True) if codec else each for each in halves)
    )
    (tmp_path / "dataset_info.json").write_text("{}")
    batches = read(tmp_path)
    found = [pair for each in batches for pair in zip(each.doc_ids(), each.texts.to_pylist(), strict=True)]
    assert sorted(found) == sorted((f"a_{row}", f"Text {row} \ufffd é\u2028") for row in range(1100))
    (shard,) = shards(tmp_path)
    assert len(split_shards([shard], 1, 1000)) > 1 and batches[0].sites()[0].as_py() == "a.example"
    assert fetch_rows(shard, [700, 5000]) == {700: "Text 700 \ufffd é\u2028"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA[:-9], "cut short"),
        (pa.compress(DATA, "gzip", asbytes=True)[:-900], "a.jsonl cannot be"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        (b'{"content": "a"}', "no text field 'text' among content"),
        (b'{"text": "a"}\n{"text": oops}\n{"text": "b"}', "from row 1: bad JSON"),
        (b'{"text": "a"}\n{"text": ["b"]}', "from row 1: .* holds no text"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(tmp_path, data, message):
    (tmp_path / "a.jsonl").write_bytes(data)
    with pytest.raises(ExposureError, match=message):
        read(tmp_path)


def test_a_damaged_file_that_is_left_out_keeps_its_place(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(DATA[:-9])
    (tmp_path / "b.jsonl").write_bytes(DATA)
    found = shards(tmp_path, "corpus.skip_damaged=true")
    assert [(each.name, each.skipped_bytes) for each in found] == [("a", len(DATA) - 9), ("b", None)]
    assert {each.shard for each in read(tmp_path, "corpus.skip_damaged=true")} == {"b"}


def test_an_edit_far_from_the_end_changes_the_fingerprint(tmp_path):
    (file := tmp_path / "a.jsonl").write_bytes(DATA)
    before = shards(tmp_path)[0].fingerprint
    file.write_bytes(DATA.replace(b"Text 1 ", b"Test 1 "))
    os.utime(file, (0, file.stat().st_mtime + 1))
    assert shards(tmp_path)[0].fingerprint != before
