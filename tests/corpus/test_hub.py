"""`hf://` through the hub's own client, against a server on loopback."""

import random

import pytest
from fake_hub import serve_hub
from helpers import corpus_at, write_lines, write_shard
from huggingface_hub import HfFileSystem, constants

from exposure.cli import load_settings
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import read_split
from exposure.corpus.shards import split_shards
from exposure.store.scan_identities import identified
from exposure.store.study import Study

TEXTS = [f"Text {row}" for row in range(10)]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    # A column that is never needed takes nearly all of the file.
    unused = [random.Random(row).randbytes(3_000_000) for row in range(10)]
    write_shard(tmp_path / "data" / "2013" / "0.parquet", TEXTS, unused=unused)
    write_shard(tmp_path / "data" / "2014" / "0.parquet", ["Later"])
    with serve_hub(tmp_path) as hub:
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        HfFileSystem.clear_instance_cache()
        yield hub
    HfFileSystem.clear_instance_cache()


def shards():
    return list_shards(corpus_at("hf://datasets/me/corpus/data"))


def texts():
    return [
        text for split in split_shards(shards(), 1) for each in read_split(split) for text in each.texts.to_pylist()
    ]


@pytest.mark.slow
def test_only_the_needed_bytes_are_fetched(hub):
    assert [shard.name for shard in shards()] == ["2013/0", "2014/0"] and hub.sent < 500_000
    assert texts() == [*TEXTS, "Later"] and hub.sent < 10_000_000


@pytest.mark.slow
def test_a_rate_limit_is_waited_out_and_loses_no_folder(hub):
    hub.limited = {("repository", ""): [], ("tree", "data/2014"): [], ("resolve", "data/2013/0.parquet"): []}
    assert texts() == [*TEXTS, "Later"]
    assert all(again - refused >= 1 for refused, again, *_ in hub.limited.values())


@pytest.mark.slow
def test_an_edit_is_noticed_and_a_download_is_the_same_corpus_with_no_large_file_fetched(hub, tmp_path):
    study = Study(load_settings([f"store={tmp_path}/store"]))

    def fingerprints(found):
        return [each.fingerprint for each in identified(study, found)]

    lines = write_lines(tmp_path / "data/2015.jsonl", [{"text": "Text 1"}, {"text": "Nothing. " * 9000}])
    before = fingerprints(shards())
    assert before == fingerprints(list_shards(corpus_at(tmp_path / "data"))) and hub.sent < 1_000_000
    for file in (lines, tmp_path / "data/2013/0.parquet"):
        file.write_bytes(file.read_bytes().replace(b"Text", b"Test", 1))
    assert [old == new for old, new in zip(before, fingerprints(shards()), strict=True)] == [False, True, False]
