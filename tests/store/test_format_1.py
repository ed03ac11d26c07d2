"""Stores that version 0.1.0 wrote, compacted. They stay as they are, and later formats add their own.

format-1.tar.gz is the store of `exposure demo`. format-1-served.tar.gz has facts and a question, with their corpus,
for which a stand-in server was the verifier, the model and the judge. format-1-mined.tar.gz has facts that the fast
tagger mined, counted, with their corpus.
"""

import json
from pathlib import Path

import pytest
from deltalake import DeltaTable
from helpers import tables_of, unpacked, write_shard

from exposure.cli import load_settings
from exposure.store.records import Records

ROWS = {"mentions": 126, "facts": 70, "counts": 81, "hits": 111, "rivals": 14, "models": 1, "units": 4, "stages": 7}
ROWS |= dict.fromkeys(("items", "item_keys", "item_sets", "support", "questions", "answers", "scores"), 69)
ROWS |= dict.fromkeys(("shard_candidates", "candidates", "verdicts", "evidence"), 131)


def fail(*arguments):
    raise AssertionError("finished work was done again")


@pytest.fixture
def store(tmp_path, monkeypatch):
    return unpacked("format-1.tar.gz", tmp_path, monkeypatch)


def test_every_row_and_column_opens(store):
    for name, rows in ROWS.items():
        written = {field.name for field in DeltaTable(store.path(name)).schema().fields}
        assert len(table := store.read(name)) == rows and written <= set(table.column_names)
    assert set(Records(store).current()) == {"extract", "items", "count", "verify", "ask", "answer", "score"}
    assert sum(store.read("support")["support"].to_pylist()) == 131


def test_the_relation_model_takes_the_place_of_its_verifiers(store):
    assert Records(store).require("verify").details["settings"]["verifiers"] == ["cues", "nli"]
    assert load_settings([f"store={store.location}"]).verify.verifiers == ["relation"]


@pytest.mark.slow
def test_it_can_be_verified_again_and_keeps_its_old_verdicts(run, store):
    support = run("verify", store.location).read("support")["support"].to_pylist()
    assert len(support) == 69 and 110 < sum(support) <= 131 and store.count("verdicts") == 2 * 131


@pytest.mark.slow
def test_it_can_be_scored_and_reported(run, store):
    run("score report", store.location)
    overall = json.loads(Path(store.path("report/summary.json")).read_text())["models"][0]["overall"]
    assert (overall["n"], overall["correct"]) == (69, 35)


@pytest.mark.slow
def test_it_keeps_its_mentions_and_items_even_after_a_slip(run, capsys, tmp_path, monkeypatch):
    store = unpacked("format-1-mined.tar.gz", tmp_path, monkeypatch)
    assert load_settings().extract.extractors == ["patterns"]
    before = tables_of(store, ["mentions", "facts", "items", "counts"])
    run("extract", "study", "tagger=fast", f"corpus.path={write_shard(tmp_path / 'wrong.parquet', ['Nothing here.'])}")
    assert store.count("mentions") == 0 and len(before["mentions"]) == 2
    monkeypatch.setattr("exposure.cluster.scan.scan", fail)
    assert tables_of(run("extract count", "study", "tagger=fast", "corpus.path=corpus"), list(before)) == before
    assert "keeping what version 0.1.0 mined" in capsys.readouterr().err
    assert Records(store).require("extract").is_from_older_code and Records(store).require("items").is_from_older_code


@pytest.fixture
def served(tmp_path, monkeypatch):
    return unpacked("format-1-served.tar.gz", tmp_path, monkeypatch)


def test_it_keeps_the_verifier_and_judge_that_it_was_made_with(served):
    settings = load_settings()
    assert (settings.verify.verifiers, settings.verify.model.name, settings.score.judge) == (["llm"], "m", "llm")


@pytest.mark.slow
def test_no_scan_verdict_or_answer_is_paid_for_again(run, served, monkeypatch):
    # Neither may run, so the server's old address is never contacted.
    monkeypatch.setattr("exposure.cluster.scan.scan", fail)
    monkeypatch.setattr("exposure.stages.verify.verdicts.map_arrow", fail)
    monkeypatch.setattr("exposure.models.engines.openai_engine.OpenAIEngine.__init__", fail)
    monkeypatch.setattr("exposure.models.engines.server.Server.models", lambda server: {})
    keys = ["corpus.path=corpus", "items.path=items", "verify.verifiers=llm", "verify.questions=llm"]
    keys += ["score.judge=llm", "answer.protocols=zero_shot,few_shot", "answer.shots=1"]
    for group in ("model", "verify.model", "score.model"):
        keys += [f"{group}=openai", f"{group}.name=m", f"{group}.base_url=http://127.0.0.1:47811/v1"]
    before = tables_of(served)
    for row in before["support"]:
        row |= {"support_uncorrected": row["support"], "finding": "all_read", "error_rates": "none"}
        row |= {"co_mentions": row["lexical_so"], "distinct_co_mentions": row["distinct_lexical_so"]}
    for row in before["evidence"]:
        row["marked"] = False
    scores = before.pop("scores")
    assert tables_of(run("run", "study", *keys), list(before)) == before
    # Scoring again is free, and fills the columns that version 0.1.0 lacked.
    for old, new in zip(scores, tables_of(served)["scores"], strict=True):
        # "Lima" for "two" is now known to be of the wrong type.
        old |= {"error_kind": "wrong_type"} if old["item_id"] == "mars" else {}
        assert {name: value for name, value in old.items() if value is not None}.items() <= new.items()
    page = Path(served.path("report/index.html")).read_text()
    assert "cover sampling only" in page and "stratified by" not in page
    # A new threshold makes `verify` look up every verdict again.
    assert tables_of(run("run", "study", *keys, "verify.threshold=0.6"), list(before)) == before
    assert sorted(row["support"] for row in before["support"]) == [1, 1, 2] and len(before["answers"]) == 6
