"""A Delta table as the corpus: only the rows of its current version count."""

import json
import shutil

import fsspec
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from helpers import corpus_at, write_shard

from exposure.corpus.listing import list_shards
from exposure.corpus.reader import read_split
from exposure.corpus.shards import split_shards
from exposure.errors import ExposureError

ROWS = pa.table({"text": ["deleted", "old", "kept", "other"], "lang": ["en", "en", "en", "a b%20/é"]})


def texts(path):
    splits = split_shards(list_shards(corpus_at(path)), 1)
    return sorted(text for split in splits for batch in read_split(split) for text in batch.texts.to_pylist())


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    write_deltalake(folder / "table", ROWS, partition_by=["lang"])
    table = DeltaTable(folder / "table")
    table.delete("text = 'deleted'")
    table.create_checkpoint()
    table.update(new_values={"text": "new"}, predicate="text = 'old'")
    write_shard(folder / "loose.parquet", ["loose"])
    return folder


@pytest.mark.parametrize(
    ("below", "expected"),
    [
        ("table", ["kept", "new", "other"]),
        ("table/", ["kept", "new", "other"]),
        ("", ["kept", "loose", "new", "other"]),
        ("t*", ["kept", "new", "other"]),
        ("table/*", ["kept", "new", "other"]),
        ("**/*.parquet", ["kept", "loose", "new", "other"]),
        ("table/lang=en", ["kept", "new"]),
        ("table/lang=en/*.parquet", ["kept", "new"]),
    ],
)
def test_deleted_and_updated_rows_are_not_counted(corpus, below, expected, capsys):
    assert texts(f"{corpus}/{below}") == expected
    assert "not in the Delta table's current version" in capsys.readouterr().err


def test_a_table_may_lie_where_deltalake_cannot_open_it(corpus, tmp_path):
    assert texts(shutil.copytree(corpus / "table", tmp_path / "my [1] %20#")) == ["kept", "new", "other"]
    (memory := fsspec.filesystem("memory")).put(str(corpus / "table"), "/delta-corpus", recursive=True)
    try:
        assert texts("memory://delta-corpus") == ["kept", "new", "other"]
    finally:
        memory.rm("/delta-corpus", recursive=True)


def test_a_partition_whose_name_looks_hidden_is_read(tmp_path):
    write_deltalake(tmp_path, ROWS.rename_columns(["text", "_lang"]), partition_by=["_lang"])
    assert len(texts(tmp_path)) == 4


def test_a_missing_file_stops_the_run(corpus, tmp_path):
    shutil.rmtree(shutil.copytree(corpus / "table", tmp_path / "table") / "lang=en")
    with pytest.raises(ExposureError, match=r"lang=en/.* cannot be read"):
        texts(tmp_path)


def test_column_mapping_is_refused(tmp_path):
    write_deltalake(tmp_path, ROWS, configuration={"delta.columnMapping.mode": "name"})
    with pytest.raises(ExposureError, match="uses column mapping"):
        texts(tmp_path)


def test_deletion_vectors_are_refused_once_there_are_any(tmp_path):
    write_deltalake(tmp_path, ROWS, configuration={"delta.enableDeletionVectors": "true"})
    assert len(texts(tmp_path)) == 4
    # deltalake writes no vectors, so this commit is written as Spark writes one.
    actions = map(json.loads, (tmp_path / "_delta_log" / f"{0:020}.json").read_text().splitlines())
    add = next(action["add"] for action in actions if "add" in action)
    vector = {"storageType": "u", "pathOrInlineDv": "0" * 20, "offset": 1, "sizeInBytes": 34, "cardinality": 1}
    commit = [{"remove": {"path": add["path"], "dataChange": True}}, {"add": add | {"deletionVector": vector}}]
    (tmp_path / "_delta_log" / f"{1:020}.json").write_text("\n".join(map(json.dumps, commit)))
    with pytest.raises(ExposureError, match="has deletion vectors"):
        texts(tmp_path)
