"""A store of format 2, which stays as it is.

It has three facts with their corpus, counted by band and by group. A checkpoint that had read one shard twice was asked
and ranked, with and without retrieved passages.
"""

import json
from pathlib import Path

import pytest
from deltalake import DeltaTable
from helpers import tables_of, unpacked

from exposure.settings import Settings
from exposure.store.choices import last_command
from exposure.store.records import Records

ROWS = {"band_counts": 5, "choices": 5, "group_support": 5, "groups": 2, "units": 2, "models": 1, "rivals": 0}
ROWS |= dict.fromkeys(("alias_counts", "exposures", "item_keys", "item_sets", "items", "support"), 3)
ROWS |= dict.fromkeys(("shard_support", "weighted_support"), 3)
ROWS |= dict.fromkeys(("counts", "shard_evidence", "shard_groups"), 4)
ROWS |= dict.fromkeys(("identities", "questions", "stages"), 6)
ROWS |= dict.fromkeys(("candidates", "evidence", "hits", "shard_candidates", "verdicts"), 7)
ROWS |= dict.fromkeys(("answers", "scores"), 12)


@pytest.fixture
def store(tmp_path, monkeypatch):
    return unpacked("format-2.tar.gz", tmp_path, monkeypatch)


def test_every_row_and_column_opens(store):
    for name, rows in ROWS.items():
        written = {field.name for field in DeltaTable(store.path(name)).schema().fields}
        assert len(table := store.read(name)) == rows and written <= set(table.column_names)
    assert set(Records(store).current()) == {"items", "count", "verify", "ask", "answer", "score"}


def test_its_model_for_mining_is_the_one_that_is_now_called_masked(store):
    assert last_command(store).settings["extract"]["relation_model"] == "masked"


def test_its_last_command_can_be_resumed_without_the_keys_that_are_gone(store):
    assert "combine" in Records(store).require("verify").details["settings"]
    assert Settings.model_validate(last_command(store).settings).verify.verifiers == ["relation"]


@pytest.mark.slow
def test_its_counts_are_marked_as_older_until_count_sets_them_aside(run, store, capsys):
    counted, before = Records(store).require("count"), tables_of(store, ["counts"])["counts"]
    assert counted.is_from_older_code
    keys = ["corpus.path=corpus", "items.path=facts.jsonl", f"corpus.group_by={counted.details['group_by'][0]}"]
    after = tables_of(run("count", "study", *keys), ["counts"])["counts"]
    assert "code version was 2 and is now 3" in capsys.readouterr().err
    assert not Records(store).require("count").is_from_older_code and store.count("parcels") == 1
    assert [row | {"co_mentions": None} for row in after] == before


@pytest.mark.slow
def test_it_can_be_scored_and_reported(run, store):
    run("score report", store.location)
    overall = json.loads(Path(store.path("report/summary.json")).read_text())["models"][0]["overall"]
    assert (overall["n"], overall["correct"]) == (3, 1)
    assert {row["item_id"]: row["seen"] for row in store.read("exposures").to_pylist()} == {
        "ada": 6,
        "tom": 0,
        "peru": 0,
    }
