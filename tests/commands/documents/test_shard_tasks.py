"""The work of `rewrite`'s tasks, with a sort in place of Spark's shuffle."""

import bz2
import csv
import datetime
import errno
import gzip
import json
import lzma
import os
import traceback
import uuid
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd
from fsspec.implementations.local import LocalFileOpener
from helpers import corpus_at, write_lines, write_shard
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.commands.documents.shard_tasks import Rewriter
from exposure.commands.documents.source import Runs
from exposure.corpus.edits import Spread
from exposure.corpus.formats import parquet
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import read_split
from exposure.corpus.shards import split_shards
from exposure.corpus.target import Target
from exposure.errors import ExposureError


def rewrite(source, to, copies):
    """`copies` maps a shard's number and a row to how often that document is to occur."""
    target = Target("rewrite.to", str(to))
    rewriter = Rewriter(list_shards(corpus_at(source)), target, 0, target.files())
    numbers, messages = range(len(rewriter.shards)), []
    for number in numbers:
        rows = sorted(row for shard, row in copies if shard == number)
        messages += rewriter.send(number, rows, [copies[number, row] for row in rows])
    messages.sort(key=lambda message: message[0])
    tallies = list(rewriter.write_each(numbers, messages))
    for name in ("_rewrite/started.json", "_manifest.json"):
        target.write(name, b"{}")
    return sum(tallies, Counter())


def texts_in(folder):
    return {
        shard.name: [
            text for split in split_shards([shard], 1) for each in read_split(split) for text in each.texts.to_pylist()
        ]
        for shard in list_shards(corpus_at(folder))
    }


@settings(max_examples=12)
@given(st.lists(st.lists(st.sampled_from([0, 1, 1, 2, 5]), max_size=7), min_size=1, max_size=3), st.booleans())
def test_each_document_occurs_as_often_as_asked_and_the_changes_say_where(tmp_path_factory, plan, as_json):
    source, to = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("new")
    for number, own in enumerate(plan):
        texts = [f"{number}_{row}" for row in range(len(own))]
        if as_json:
            write_lines(source / f"{number}.jsonl", [{"text": text} for text in texts])
        else:
            write_shard(source / f"{number}.parquet", texts, 3)
    copies = {(number, row): n for number, own in enumerate(plan) for row, n in enumerate(own) if n != 1}
    tally = rewrite(source, to, copies)
    assert tally == Counter(removed=list(copies.values()).count(0), copy=sum(n - 1 for n in copies.values() if n))
    written = texts_in(to)
    wanted = Counter({f"{number}_{row}": n for number, own in enumerate(plan) for row, n in enumerate(own)})
    assert Counter(text for texts in written.values() for text in texts) == wanted
    for number, own in enumerate(plan):
        changes = list(csv.DictReader((to / f"_rewrite/changes/{number}.csv").read_text("utf-8-sig").splitlines()))
        added = {int(each["new_row"]): each["doc_id"] for each in changes if each["change"] == "copy"}
        assert all(written[str(number)][row] == doc_id for row, doc_id in added.items())
        others = [text for row, text in enumerate(written[str(number)]) if row not in added]
        assert others == [f"{number}_{row}" for row, n in enumerate(own) if n]


@pytest.mark.parametrize("codec", ["zstd", "none", "lz4"])
def test_parquet_keeps_its_columns_types_and_layout(tmp_path, codec):
    table = pa.table(
        {
            "id": pa.array([uuid.UUID(int=n).bytes for n in range(6)], pa.uuid()),
            "text": pa.array(["a", "b", None, "d", "e", "f"], pa.string_view()),
            "dump": pa.array(list("xyxzyx")).dictionary_encode(),
            "meta": [{"tags": ["t"] * n, "score": n / 3} for n in range(6)],
            "seen": pa.array([datetime.datetime(1500 + n, 1, 1) for n in range(6)], pa.timestamp("us")),
        }
    ).replace_schema_metadata({"huggingface": "{}"})
    (source := tmp_path / "source" / "crawl [1]").mkdir(parents=True)
    pq.write_table(table, source / "a.pq", 2, compression=codec, use_deprecated_int96_timestamps=True)
    rewrite(source.parent, tmp_path / "new", {(0, 0): 0, (0, 3): 4})
    old, new = (
        pq.ParquetFile(file, coerce_int96_timestamp_unit="us")
        for file in (source / "a.pq", tmp_path / "new/crawl [1]/a.pq")
    )
    assert new.schema.equals(old.schema) and new.schema_arrow.equals(old.schema_arrow, check_metadata=True)
    assert new.num_row_groups == 3
    assert new.metadata.row_group(0).column(1).compression == old.metadata.row_group(0).column(1).compression
    rows = sorted(new.read().to_pylist(), key=lambda row: row["id"])
    assert rows == [table.to_pylist()[n] for n in (1, 2, 3, 3, 3, 3, 4, 5)]


VIEW, LONG = pa.string_view(), "longer than a view can hold"
NESTED = {
    "struct": (pa.struct({"a": VIEW, "b": pa.binary_view()}), lambda text: {"a": text, "b": text.encode()}),
    "list": (pa.list_(pa.struct({"a": pa.list_(VIEW, 1)})), lambda text: [{"a": [text]}, None]),
    "map": (pa.map_(VIEW, pa.struct({"a": VIEW})), lambda text: [(text, {"a": text})]),
    "list_view": (pa.list_view(VIEW), lambda text: [text, text]),
    "large_list_view": (pa.struct({"a": pa.large_list_view(pa.int8())}), lambda text: {"a": [len(text)]}),
    "dictionary": (pa.list_(pa.dictionary(pa.int8(), pa.string())), lambda text: [text]),
    "json": (pa.json_(VIEW), json.dumps),
    "zone": (pa.timestamp("ms", "Europe/Oslo"), len),
    "duration": (pa.duration("s"), len),
}


@pytest.mark.parametrize("name", NESTED)
def test_arrows_own_types_are_kept_at_any_depth(tmp_path, name):
    kind, value = NESTED[name]
    rows = [pa.table({"text": [f"{n}"], name: pa.array([value(LONG * n) if n else None], kind)}) for n in range(4)]
    pq.write_table(pa.concat_tables(rows), source := tmp_path / "a.parquet")
    rewrite(source, tmp_path / "new", {(0, 1): 0, (0, 2): 3})
    old, new = pq.ParquetFile(source), pq.ParquetFile(tmp_path / "new/a.parquet")
    assert new.schema.equals(old.schema) and new.schema_arrow.equals(old.schema_arrow, check_metadata=True)
    wanted = [old.read().to_pylist()[n] for n in (0, 2, 2, 2, 3)]
    assert sorted(new.read().to_pylist(), key=lambda row: row["text"]) == wanted


def test_categories_keep_their_order(tmp_path):
    level = pa.DictionaryArray.from_arrays(pa.array([2, 1, 0], pa.int8()), ["low", "middle", "high"], ordered=True)
    pq.write_table(pa.table({"text": list("abc"), "level": level}), tmp_path / "a.parquet")
    rewrite(tmp_path / "a.parquet", tmp_path / "new", {(0, 1): 0})
    written = pq.read_table(tmp_path / "new")["level"].chunk(0)
    assert written.type == level.type and written.dictionary.to_pylist() == ["low", "middle", "high"]


def test_a_huge_row_group_is_written_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_MOST_GROUP_BYTES", 2000)
    texts = [f"{n:0100}" for n in range(100)]
    write_shard(tmp_path / "source/a.parquet", texts)
    rewrite(tmp_path / "source", tmp_path / "new", {(0, 50): 0, (0, 99): 30})
    assert sorted(texts_in(tmp_path / "new")["a"]) == texts[:50] + texts[51:] + texts[99:] * 29
    assert pq.read_metadata(tmp_path / "new/a.parquet").num_row_groups > 5


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("zst", zstd), ("bz2", bz2), ("xz", lzma)])
def test_json_lines_keep_their_bytes_and_their_compression(tmp_path, ending, module):
    lines = [b'{"text": "a",  "n": 1.10}\r\n', b'{"text": "b"}\n', b'{"text": "\\u00e9"}\n']
    (tmp_path / f"a.jsonl.{ending}").write_bytes(module.compress(b"\xef\xbb\xbf" + b"".join(lines).rstrip()))
    rewrite(tmp_path / f"a.jsonl.{ending}", tmp_path / "new", {(0, 0): 2, (0, 1): 0, (0, 2): 3})
    written = module.decompress((tmp_path / f"new/a.jsonl.{ending}").read_bytes())
    assert Counter(written.splitlines(keepends=True)) == {lines[0]: 2, lines[2]: 3}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_json_array_stays_an_array(tmp_path, encoding):
    rows = [{"text": "a"}, {"text": "é\ud800", "more": [1, {"x": None}]}, {"text": "c"}]
    (tmp_path / "a.json").write_text(json.dumps(rows, indent=2), encoding)
    rewrite(tmp_path / "a.json", tmp_path / "new", {(0, 0): 0, (0, 2): 0, (0, 1): 2})
    assert json.loads((tmp_path / "new/a.json").read_text("utf-8")) == [rows[1]] * 2


def test_an_emptied_shard_keeps_its_place_and_an_untouched_one_its_bytes(tmp_path):
    for name in "ab":
        write_shard(tmp_path / f"source/{name}.parquet", [name], id=[7])
    rewrite(tmp_path / "source", tmp_path / "new", {(0, 0): 0})
    assert texts_in(tmp_path / "new") == {"a": [], "b": ["b"]}
    assert pq.read_schema(tmp_path / "new/a.parquet").names == ["text", "id"]
    assert (tmp_path / "new/b.parquet").read_bytes() == (tmp_path / "source/b.parquet").read_bytes()


def test_copies_stay_among_files_with_their_columns_and_partition(tmp_path):
    for name in ("lang=de/a", "lang=de/b", "lang=en/c"):
        write_shard(tmp_path / f"source/{name}.parquet", [name])
    write_shard(tmp_path / "source/lang=de/d.parquet", ["d"], id=[1])
    write_lines(tmp_path / "source/lang=de/e.jsonl", [{"text": "e"}])
    rewrite(tmp_path / "source", tmp_path / "new", {(0, 0): 10})
    found = {name: texts.count("lang=de/a") for name, texts in texts_in(tmp_path / "new").items()}
    assert found == {"lang=de/a": 5, "lang=de/b": 5, "lang=de/d": 0, "lang=de/e": 0, "lang=en/c": 0}


def test_occurrences_come_at_a_steady_rate(tmp_path):
    for name, rows in (("a", 100), ("b", 300), ("c", 600)):
        write_shard(tmp_path / f"{name}.parquet", ["x"] * rows)
    places = Spread(list_shards(corpus_at(tmp_path)), 0).places(1, 150, 10)
    rows = [[0, 100, 400][shard] + place * [100, 300, 600][shard] for shard, place in places]
    assert np.bincount(np.array([*rows, 250], int) // 100).tolist() == [1] * 10


def test_a_resumed_rewrite_gives_the_same_files_and_leaves_finished_ones_alone(tmp_path):
    for name in "abc":
        write_shard(tmp_path / f"source/{name}.parquet", [f"{name}{n}" for n in range(5)])
    copies, new = {(0, 1): 9, (1, 2): 0, (2, 0): 4}, tmp_path / "new"
    tally = rewrite(tmp_path / "source", new, copies)
    whole, finished = (new / "b.parquet").read_bytes(), (new / "a.parquet").stat()
    (new / "b.parquet").unlink()
    assert rewrite(tmp_path / "source", new, copies) == tally
    assert (new / "b.parquet").read_bytes() == whole and (new / "a.parquet").stat().st_ino == finished.st_ino


def test_a_resumed_rewrite_replaces_only_its_own_files(tmp_path):
    write_shard(source := tmp_path / "a.parquet", ["a", "b"])
    rewrite(source, new := tmp_path / "new", {(0, 0): 0})
    # This is what a kill between the shard and its list of changes leaves.
    (new / "_rewrite/changes/a.csv").unlink()
    assert rewrite(source, new, {(0, 0): 0}) == {"removed": 1}
    (new / "_rewrite/changes/a.csv").unlink()
    for name in ("a.parquet", "_unfinished/notes.txt", f"_unfinished/{uuid.uuid4().hex}"):
        (new / name).write_text("mine")
    with pytest.raises(ExposureError, match=r"holds a file a\.parquet that this command did not write"):
        rewrite(source, new, {(0, 0): 0})
    (target := Target("rewrite.to", str(new))).tidy()
    assert (new / "a.parquet").read_text() == "mine" and os.listdir(new / "_unfinished") == ["notes.txt"]
    with pytest.raises(ExposureError, match="did not write"):
        target.described_in("_manifest.json", "shards")


@pytest.mark.parametrize("copies", [{}, {(0, 0): 2}])
@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl"])
def test_a_full_disk_is_that_of_the_target(tmp_path, monkeypatch, name, copies):
    texts = [uuid.uuid4().hex for _ in range(2000)]
    write_shard(tmp_path / "a.parquet", texts)
    write_lines(tmp_path / "a.jsonl", [{"text": text} for text in texts])

    def write(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(LocalFileOpener, "write", write)
    with pytest.raises(ExposureError, match=r"the disk of rewrite\.to .*new is full") as caught:
        rewrite(tmp_path / name, tmp_path / "new", copies)
    # A task's failure reaches the driver as this text, where the system's words would be blamed on the store.
    assert os.strerror(errno.ENOSPC) not in "".join(traceback.format_exception(caught.value))
    assert not Target("rewrite.to", str(tmp_path / "new")).files()


@pytest.mark.parametrize(("count", "megabytes", "tasks"), [(3, 1, 3), (240, 0.01, 8), (2400, 0.01, 24), (50, 2000, 50)])
def test_small_shards_share_a_task(count, megabytes, tasks):
    runs = Runs([SimpleNamespace(group_bytes=[megabytes * 1e6])] * count, min(count, 8))
    assert len(runs) == tasks
    pairs = [(shard, task) for task in range(tasks) for shard in runs.shards_of(task)]
    assert pairs == [(shard, runs.task_of(shard)) for shard in range(count)]


def test_a_copy_keeps_its_id_in_the_file_and_is_read_under_one_of_its_own(tmp_path):
    write_shard(tmp_path / "source/s.parquet", ["a", "b"], id=[70, 71])
    rewrite(tmp_path / "source", tmp_path / "new", {(0, 0): 3})
    assert Counter(pq.read_table(tmp_path / "new")["id"].to_pylist()) == {70: 3, 71: 1}
    (documents,) = read_split(*split_shards(list_shards(corpus_at(tmp_path / "new/*.parquet")), 1))
    assert len(set(documents.doc_ids())) == 4 and {"70", "71"} < set(documents.doc_ids())


def test_an_unfinished_rewrite_is_no_corpus(tmp_path):
    write_shard(tmp_path / "a.parquet", ["a"])
    Target("rewrite.to", str(tmp_path)).write("_rewrite/started.json", b"{}")
    with pytest.raises(ExposureError, match="unfinished rewrite"):
        list_shards(corpus_at(tmp_path))


def test_the_target_may_be_on_another_file_system(tmp_path):
    write_shard(tmp_path / "a.parquet", ["a", "b"])
    rewrite(tmp_path, to := f"memory://{uuid.uuid4().hex}", {(0, 0): 0, (0, 1): 2})
    Target("rewrite.to", to).tidy()
    assert texts_in(to) == {"a": ["b", "b"]}


@pytest.mark.parametrize(
    ("source", "to", "problem"),
    [
        ("data", "data/new", "inside the source"),
        ("data", "data", "inside the source"),
        ("data", "link/new/deeper", "inside the source"),
        ("data", "other/../data/new", "inside the source"),
        ("data/**/*.parquet", "data/new", "inside the source"),
        ("data", ".", "holds the source"),
        ("data", "data2", None),
        ("data/x/*.parquet", "data/x/new", None),
        ("data/x/a.parquet", "data/x/new", None),
    ],
)
def test_a_target_must_not_become_a_part_of_its_source(tmp_path, monkeypatch, source, to, problem):
    monkeypatch.chdir(tmp_path)
    write_shard(tmp_path / "data/x/a.parquet", ["a"])
    (tmp_path / "link").symlink_to("data")
    target, shards = Target("rewrite.to", to), list_shards(corpus_at(source))
    if problem:
        with pytest.raises(ExposureError, match=problem):
            target.require_outside(source, shards)
    else:
        target.require_outside(source, shards)
        rewrite(source, to, {})
        assert [each.uri for each in list_shards(corpus_at(source))] == [each.uri for each in shards]
