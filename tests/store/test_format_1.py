"""format-1.tar.gz is the store of `exposure demo`, compacted. It stays as it is: later formats add their own."""

import json
import tarfile
from pathlib import Path

import pytest
from deltalake import DeltaTable

from exposure.store.tables import Store
from exposure.study.records import Records

ROWS = {"mentions": 126, "facts": 70, "counts": 81, "hits": 111, "rivals": 14, "models": 1, "units": 4, "stages": 7}
ROWS |= dict.fromkeys(("items", "item_keys", "item_sets", "support", "questions", "answers", "scores"), 69)
ROWS |= dict.fromkeys(("shard_candidates", "candidates", "verdicts", "evidence"), 131)


@pytest.fixture
def store(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Store(str(tmp_path / "study"))


def test_every_row_and_column_opens(store):
    for name, rows in ROWS.items():
        written = {field.name for field in DeltaTable(store.path(name)).schema().fields}
        assert len(table := store.read(name)) == rows and written <= set(table.column_names)
    assert set(Records(store).current()) == {"extract", "items", "count", "verify", "ask", "answer", "score"}
    assert sum(store.read("support")["support"].to_pylist()) == 131


@pytest.mark.slow
def test_it_can_be_scored_and_reported(run, store):
    run("score report", store.location)
    overall = json.loads(Path(store.path("report/summary.json")).read_text())["models"][0]["overall"]
    assert (overall["n"], overall["correct"]) == (69, 35)
