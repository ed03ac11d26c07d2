import bz2
import gzip
import json
import lzma
import shutil
import subprocess

import pyarrow as pa
import pytest
from helpers import corpus_at

from exposure.corpus.inspection import unpacked_once
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import fetch_rows, read_split
from exposure.corpus.shards import split_shards
from exposure.errors import ExposureError

ROWS = [{"text": f"Text {row} \ud83d é\u2028", "metadata": {"url": "http://www.a.example/b"}} for row in range(1100)]
DATA = ("\ufeff" + "\r\n\n".join(map(json.dumps, ROWS))).encode()


def shards(path, **more):
    return list_shards(corpus_at(path, **more))


def read(path, **more):
    return [documents for split in split_shards(shards(path, **more), 1, 1000) for documents in read_split(split)]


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
    found = shards(tmp_path, skip_damaged=True)
    assert [(each.name, each.skipped_bytes) for each in found] == [("a", len(DATA) - 9), ("b", None)]
    assert {each.shard for each in read(tmp_path, skip_damaged=True)} == {"b"}


def texts(path, **more):
    return [
        text
        for each in sorted(read(path, **more), key=lambda each: (each.shard, each.first_row))
        for text in each.texts.to_pylist()
    ]


def by_command(*command):
    def compress(data):
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        return subprocess.run(command, input=data, capture_output=True, check=True).stdout

    return compress


FEW = [{"text": "One"}, {"text": "Twö"}]
LINES = "".join(json.dumps(row) + "\n" for row in FEW).encode()
ARCHIVES = {
    "a.jsonl.gz": gzip.compress,
    "a.jsonl.bz2": bz2.compress,
    "a.json.xz": lzma.compress,
    "parallel.jsonl.zst": by_command("pzstd", "-c"),
    "long.jsonl.zst": by_command("zstd", "--long=31", "-c"),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_is_read_through_all_its_parts(tmp_path, name):
    (tmp_path / name).write_bytes(ARCHIVES[name](LINES) * 2)
    (shard,) = shards(tmp_path)
    assert shard.name == name.partition(".")[0] and texts(tmp_path) == ["One", "Twö"] * 2
    assert unpacked_once(shard, corpus_at(tmp_path)) == shard


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_that_is_cut_short_is_damaged(tmp_path, name):
    (tmp_path / name).write_bytes((ARCHIVES[name](DATA) * 2)[:-30])
    corpus = corpus_at(tmp_path, skip_damaged=True)
    assert unpacked_once(list_shards(corpus)[0], corpus).skipped_bytes == (tmp_path / name).stat().st_size


@pytest.mark.parametrize(
    "data",
    [
        LINES,
        json.dumps(FEW).encode(),
        json.dumps(FEW, indent=2).encode("utf-8-sig"),
        "".join(json.dumps(row, indent=2) for row in FEW).encode(),
        LINES.decode().encode("utf-16"),
    ],
    ids=range(5),
)
def test_a_json_file_of_documents_is_read(tmp_path, data):
    (tmp_path / "part-00000-c000.json").write_bytes(data)
    assert texts(tmp_path) == ["One", "Twö"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps({"text": {"0": "One", "1": "Two"}}), "all its documents in one JSON object"),
        (json.dumps({"data": FEW}, indent=1), "all its documents in one JSON object"),
        (json.dumps({"columns": ["text"], "data": [["One"]]}), "all its documents in one JSON object"),
        (json.dumps(FEW)[:-1], "cut short"),
        ('{"text": "One", oops}\n{"text": "Two"}', "row 0: bad JSON"),
    ],
    ids=range(5),
)
def test_documents_that_cannot_be_read_are_never_taken_for_metadata(tmp_path, content, message):
    (tmp_path / "a.jsonl").write_bytes(LINES)
    (tmp_path / "b.json").write_text(content)
    with pytest.raises(ExposureError, match=rf"b\.json.*{message}"):
        read(tmp_path)


def test_whatever_is_left_out_is_named(tmp_path, capsys):
    (tmp_path / "a.jsonl").write_bytes(LINES)
    others = {
        "a.json": '{"rows": 2}',
        "dataset_info.json": json.dumps({"features": {"text": {"dtype": "string"}}}, indent=2),
        "files.json": '["a.jsonl"]',
        "notes.json": "// no JSON",
        "empty.json": "",
        "b.jsonl.lz4": "",
        "_c.jsonl": "",
        "z.txt": "",
    }
    for name, content in (others | {f"{number}.md5": "" for number in range(30)}).items():
        (tmp_path / name).write_text(content)
    assert [shard.name for shard in shards(tmp_path)] == ["a"]
    said = capsys.readouterr().err
    assert all(name in said for name in others) and "and 20 more" in said


def test_a_row_with_no_text_keeps_its_place_and_is_counted(tmp_path):
    (tmp_path / "part-0.json").write_text('{"id": 1}\n{"text": "One", "id": ""}\n{"text": null}\n{"text": NaN}\n{}\n')
    (batch,) = read(tmp_path)
    assert batch.texts.to_pylist() == ["", "One", "", "", ""] and batch.count_without_text() == 4
    assert batch.doc_ids()[:2] == ["1", "part-0_1"]
    with pytest.raises(ExposureError, match="no text field 'body' among id, text"):
        read(tmp_path, text_column="body")
