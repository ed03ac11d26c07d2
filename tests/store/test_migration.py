"""Stores that the released formats wrote, compacted. They stay as they are, and each later format adds its own.

format-1 is the store of `exposure demo`. format-1-mined has facts that the fast tagger mined, counted. format-2 has
three facts, counted by band and by group, and a checkpoint that had read one shard twice. In the two that are `served`,
a stand-in server was the verifier, the model and the judge; that of format 2 has mined facts, and a second model that
read only one shard. All but the first come with their corpus.
"""

import json
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable
from helpers import tables_of, unpacked

import exposure
from exposure.cli import load_settings, main
from exposure.errors import ExposureError
from exposure.language.packs import ENGLISH
from exposure.models.verifiers.panel import VERIFIER_OF_FACTS, Panel
from exposure.settings import Settings
from exposure.store.choices import last_command
from exposure.store.migration import MigratingStore
from exposure.store.migration.tables import RETIRED
from exposure.store.records import CountRecord, Records, VerifyRecord
from exposure.store.tables import Store

pytestmark = pytest.mark.slow

STORES = ["format-1", "format-1-mined", "format-1-served", "format-2", "format-2-served"]
# The migration rewrites these, and gives `answers` and `verdicts` other keys.
BOOKKEEPING = {"stages", "choices", "identities", "verdicts", "replies", *RETIRED}
ADDRESSES = {"format-1-served": "http://127.0.0.1:47811/v1", "format-2-served": "http://127.0.0.1:45979/v1"}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    return lambda name: unpacked(f"{name}.tar.gz", tmp_path, monkeypatch)


def migrate(store):
    with store.locked():
        pass


def as_written(folder):
    """The rows of the users' tables, read without any of today's code."""
    tables = (each.parent for each in Path(folder).glob("*/_delta_log") if each.parent.name not in BOOKKEEPING)
    return {each.name: pa.table(DeltaTable(each).scan()) for each in tables}


def overall(store):
    found = json.loads(Path(store.path("report/summary.json")).read_text())["models"][0]["overall"]
    return found["n"], found["correct"]


@pytest.mark.parametrize("name", STORES)
def test_every_row_opens_before_and_after_and_reading_changes_nothing(stored, name):
    store = stored(name)
    written, files = as_written("study"), sorted(Path("study").rglob("*"))
    stages, results = set(Store("study").read("stages")["stage"].to_pylist()), exposure.open("study").results()
    assert set(Records(store).current()) == stages and set(results["status"]) <= {"scored", "failed"}
    assert results["support"].notna().all() and sorted(Path("study").rglob("*")) == files

    migrate(store)
    for table, rows in written.items():
        columns = [each for each in rows.column_names if (table, each) != ("answers", "unit")]
        assert sorted(store.read(table, columns).to_pylist(), key=repr) == sorted(
            rows.select(columns).to_pylist(), key=repr
        )
    assert set(Records(Store("study")).current()) == stages and exposure.open("study").results().equals(results)
    assert not any(map(store.exists, RETIRED))


@pytest.mark.parametrize("name", ADDRESSES)
def test_a_migration_that_is_killed_at_any_step_can_be_done_again(name, tmp_path, monkeypatch):
    opened, left = Store.open_for_writing, [0]

    def open_or_die(store, table):
        left[0] -= 1
        if left[0] == 0:
            raise KeyboardInterrupt
        return opened(store, table)

    def outcome(step):
        store, left[0] = unpacked(f"{name}.tar.gz", tmp_path / str(step), monkeypatch), step
        try:
            migrate(store)
        except KeyboardInterrupt:
            migrate(store := MigratingStore("study"))
        return tables_of(store, ["answers", "verdicts", "replies", "identities", "band_counts", "reading_support"])

    monkeypatch.setattr(Store, "open_for_writing", open_or_die)
    whole = outcome(0)
    for step in range(1, -left[0] + 1):
        assert outcome(step) == whole


def test_the_methods_of_a_store_are_kept_or_give_way_to_todays(stored):
    store = stored("format-1")
    assert Records(store).require(VerifyRecord).verifiers == ["cues", "nli"]
    settings = load_settings()
    assert (settings.verify.verifiers, settings.extract.extractors) == (["relation"], ["patterns"])


def test_a_store_keeps_its_llms(stored):
    stored("format-1-served")
    settings = load_settings()
    assert (settings.verify.verifiers, settings.verify.model.name, settings.score.judge) == (["llm"], "m", "llm")


def test_the_last_command_can_be_resumed_without_the_keys_that_are_gone(stored):
    settings = Settings.model_validate(last_command(stored("format-2")).settings)
    assert (settings.extract.relation_model, settings.verify.reader_model) == ("masked", "answers")
    assert load_settings().score.judge == "trained"


def test_a_key_that_contradicts_an_earlier_count_is_refused(run, stored):
    stored("format-1")
    with pytest.raises(ExposureError, match=r"count did not have count\.window=5, but 1200"):
        run("verify", "study", "count.window=5")


@pytest.mark.parametrize(("name", "expected"), [("format-1", (69, 35)), ("format-2", (3, 1))])
def test_it_can_be_scored_and_reported(run, stored, name, expected):
    seen = tables_of(stored(name), ["exposures"])["exposures"]
    store = run("score report", "study")
    assert overall(store) == expected and all(row in tables_of(store, ["exposures"])["exposures"] for row in seen)
    assert "The results of count come from older code" in Path(store.path("report/index.html")).read_text()


def test_counts_without_bands_can_be_verified_again(run, stored):
    stored("format-1")
    support = (store := run("verify", "study")).read("support")["support"].to_pylist()
    assert len(support) == 69 and 110 < sum(support) <= 131 and store.count("verdicts") == 2 * 131


@pytest.mark.parametrize(
    ("name", "stages", "keys", "said"),
    [
        ("format-1-mined", "extract count", ["tagger=fast"], "code version was 2 and is now 3"),
        (
            "format-2",
            "count",
            ["items.path=facts.jsonl", "corpus.group_by=int_score"],
            "code version was 2 and is now 3",
        ),
    ],
)
def test_scans_of_older_code_are_set_aside_and_done_again(run, stored, capsys, name, stages, keys, said):
    def counts(store):
        return sorted((row["item_id"], row["shard"], row["lexical_so"]) for row in store.rows("counts"))

    before = counts(store := stored(name))
    assert Records(store).require(CountRecord).is_from_older_code
    store = run(stages, "study", "corpus.path=corpus", *keys)
    assert said in capsys.readouterr().err and not Records(store).require(CountRecord).is_from_older_code
    assert counts(store) == before == counts(store.inside("set_aside/count-1"))


def keys_of(name):
    keys = ["items.path=items", "verify.questions=llm"] if name == "format-1-served" else ["tagger=fast"]
    keys += ["corpus.path=corpus", "verify.verifiers=llm", "score.judge=llm"]
    keys += ["answer.protocols=zero_shot,few_shot", "answer.shots=1"]
    for group in ("model", "verify.model", "score.model"):
        keys += [f"{group}=openai", f"{group}.name=m", f"{group}.base_url={ADDRESSES[name]}"]
    return keys


@pytest.fixture
def no_new_work(monkeypatch):
    def fail(*arguments):
        raise AssertionError("finished work was done again")

    # No engine may start, so the server's old address is never contacted.
    monkeypatch.setattr("exposure.stages.verify.verdicts.map_arrow", fail)
    monkeypatch.setattr("exposure.stages.extract._mine", fail)
    monkeypatch.setattr("exposure.models.engines.openai_engine.OpenAIEngine.__init__", fail)
    monkeypatch.setattr("exposure.models.engines.server.Server.models", lambda server: {})


@pytest.mark.parametrize("name", ADDRESSES)
def test_no_mined_shard_verdict_or_answer_is_paid_for_again(run, stored, no_new_work, name):
    def results(store):
        tables = tables_of(store, ["mentions", "questions", "answers"])
        tables["answers"] = [row | {"unit": None} for row in tables["answers"]]
        return tables, sorted((row["item_id"], row["support"]) for row in store.rows("support"))

    keys = keys_of(name)
    before = results(stored(name))
    assert results(store := run("verify ask answer score report", "study", *keys)) == before and before[0]["answers"]
    assert ("stratified by" in Path(store.path("report/index.html")).read_text()) == (name != "format-1-served")
    if before[0]["mentions"]:
        assert results(run("extract", "study", *keys)) == before


@pytest.mark.parametrize("name", ADDRESSES)
def test_verdicts_that_no_record_names_are_not_paid_for_again(run, stored, no_new_work, name):
    before = sorted(stored(name).read("support")["support"].to_pylist())
    DeltaTable("study/stages").delete("stage = 'verify'")
    if name == "format-2-served":
        DeltaTable("study/identities").delete("role LIKE 'verifier%'")
    assert sorted(run("verify", "study", *keys_of(name)).read("support")["support"].to_pylist()) == before


def test_answers_whose_settings_no_table_names_are_not_paid_for_again(run, stored, no_new_work):
    before = stored("format-1-served").count("answers")
    DeltaTable("study/models").delete()
    assert run("answer", "study", *keys_of("format-1-served")).count("answers") == before


def test_a_high_threshold_keeps_its_verdicts(stored):
    store = stored("format-2-served")
    changed = {"details": """replace(details, '"threshold": 0.5', '"threshold": 0.95')"""}
    DeltaTable("study/stages").update(changed, predicate="stage = 'verify'")
    migrate(store)
    verified = Records(store).require(VerifyRecord)
    panel = Panel.resolve(verified.used_settings(), language=ENGLISH)
    assert panel.sure == 0.95 and panel.identity().key in store.read("verdicts")["verifier"].to_pylist()


def test_of_two_identities_that_become_one_the_one_in_use_wins(stored):
    store = stored("format-2-served")
    rows = pa.table(DeltaTable("study/identities").scan()).to_pylist()
    used = next(row for row in rows if row["role"] == VERIFIER_OF_FACTS)
    voted = json.dumps(json.loads(used["settings"]) | {"verify.combine": "vote"})
    Store("study").replace("identities", [*rows, used | {"identity": "other", "settings": voted, "in_use": False}])
    migrate(store)
    assert list(Records(store).require(VerifyRecord).identities) == [VERIFIER_OF_FACTS]


def test_a_store_can_be_corrected_at_once(run, stored, no_new_work):
    row = next(stored("format-2-served").rows("evidence", where="supported"))
    Path("wrong.csv").write_text(f"item_id,doc_id,supported\n{row['item_id']},{row['doc_id']},no\n")
    main(["correct", "wrong.csv", "store=study"])
    where = f"item_id = '{row['item_id']}' AND doc_id = '{row['doc_id']}'"
    assert Store("study").read("evidence", where=where)["supported"].to_pylist() == [False]
