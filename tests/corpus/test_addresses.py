"""Addresses with a host. fsspec's own HDFS class is used, with a folder in place of each name node."""

import pickle

import pyarrow.fs
import pytest
from fsspec.implementations.arrow import HadoopFileSystem
from helpers import corpus_at, write_lines, write_shard

from exposure.corpus.edits import MANIFEST, STARTED, changes_file, rows_of_copies
from exposure.corpus.files import uri_of
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import read_split
from exposure.corpus.shards import Shard, split_shards
from exposure.corpus.target import Target
from exposure.items.readers import read_file_rows
from exposure.store.tables import Store

HDFS = "hdfs://ada@node:8020"


@pytest.fixture
def node(tmp_path, monkeypatch):
    """The root of the one name node that answers."""

    class NameNode(pyarrow.fs.LocalFileSystem):
        def __init__(self, host, port, user, **others):
            if (user, host, port) != ("ada", "node", 8020):
                raise OSError(f"there is no name node at {host}:{port}")
            super().__init__()

    monkeypatch.setattr(pyarrow.fs, "HadoopFileSystem", NameNode)
    yield tmp_path
    HadoopFileSystem.clear_instance_cache()


def texts_of(shards):
    return [text for split in split_shards(shards, 1000) for each in read_split(split) for text in each.texts.tolist()]


@pytest.mark.parametrize("ending", ["", "/", "/*/*.parquet", "/en/a.parquet"])
def test_shards_are_read_from_the_host_of_their_corpus(node, ending):
    write_shard(node / "corpus/en/a.parquet", ["one", "two"])
    (shard,) = list_shards(corpus_at(f"{HDFS}{node}/corpus{ending}"))
    assert shard.uri == f"{HDFS}{node}/corpus/en/a.parquet" and texts_of([shard]) == ["one", "two"]


def test_a_rewritten_corpus_is_written_to_and_read_from_its_host(node):
    write_shard(node / "a.parquet", ["one", "one"])
    (node / "_rewrite/changes").mkdir(parents=True)
    (node / "_unfinished").mkdir()
    # A task gets its target as a pickle.
    target = pickle.loads(pickle.dumps(Target("rewrite.to", f"{HDFS}{node}")))
    target.write(STARTED, b"{}")
    target.write(MANIFEST, b"{}")
    target.write(changes_file(Shard("a", "", "", "text")), b"change,new_row\ncopy,1\n")
    assert [rows_of_copies(each) for each in list_shards(corpus_at(f"{HDFS}{node}"))] == [[1]]


def test_items_and_the_files_of_a_store_keep_their_host(node):
    write_lines(node / "facts.jsonl", [{"subject": "Ulm"}])
    assert [row.required("subject") for row in read_file_rows("items.path", f"{HDFS}{node}/*.jsonl")] == ["Ulm"]
    Store(f"{HDFS}{node}/study").inside("report").write_file("index.html", b"page")
    assert (node / "study/report/index.html").read_bytes() == b"page"


@pytest.mark.parametrize(
    ("location", "path", "uri"),
    [
        ("ftp://127.0.0.1:2121/data", "/data/a.json", "ftp://127.0.0.1:2121/data/a.json"),
        ("hdfs://data/data", "/data/a.json", "hdfs://data/data/a.json"),
        ("simplecache::hdfs://node:8020/data", "/data/a.json", "hdfs://node:8020/data/a.json"),
        ("s3a://bucket/data", "bucket/data/a.json", "s3://bucket/data/a.json"),
        ("/data", "/data/a.json", "file:///data/a.json"),
    ],
)
def test_other_schemes(location, path, uri):
    assert uri_of(path, location) == uri
