import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable
from helpers import unpacked

import exposure
from exposure.errors import ExposureError
from exposure.store.readings import Reading, key_of_reading
from exposure.store.records import ANSWER_KEY, CountRecord, Records, ScoreRecord, VerifyRecord
from exposure.store.tables import Store

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).parent / "store" / "format-1.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "study"


def answer(model, question_id, item_id, text="x", **more):
    key = {"model": model, "question_id": question_id, "protocol": "zero_shot", "run": 0}
    return key | {"item_id": item_id, "answer": text, "engine": "openai", "unit": "u"} | more


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A study with one answer of each sort. Only those that say "right" are."""
    store = Store(str(tmp_path_factory.mktemp("mixed")))
    items = [("emma", "Emma", "Austen"), ("born", "Austen", "Steventon"), ("peru", "Peru", "Lima")]
    store.append("items", [{"item_id": i, "subject": s, "object": o, "answers": [o]} for i, s, o in items])
    store.append("support", [{"item_id": i, "support": n, "lexical_so": 2 * n} for i, n in (("emma", 9), ("born", 2))])
    store.append(
        "questions",
        [
            {"question_id": "plain", "item_id": "emma", "kind": "template", "question": "Who?", "answers": ["Austen"]},
            {"question_id": "hop", "item_id": "emma", "kind": "two_hop", "second_item_id": "born"},
            {"question_id": "fake", "item_id": "emma", "kind": "invented", "answers": []},
            {"question_id": "unsure", "item_id": "peru", "kind": "template"},
        ],
    )
    store.append("models", [{"model": "all"}, {"model": "early", "shards": ["a"]}])
    store.append("reading_support", [{"reading": key_of_reading("v", ["a"]), "item_id": "emma", "support": 1}])
    answers = [
        answer("all", "plain", "emma", "right", support=9.0, stratum="9–99"),
        answer("all", "plain", "emma", run=1),
        answer("all", "plain", "emma", None, protocol="few_shot", error="prompt_too_long"),
        *(answer("all", name, "emma") for name in ("hop", "fake")),
        answer("all", "unsure", "peru"),
        answer("early", "plain", "emma", support=1.0, stratum="1"),
        answer("file", "implied", "born", "right", engine="imported", protocol="imported"),
    ]
    store.append("answers", answers)
    store.append("scores", [row | {"em": row["answer"] and float(row["answer"] == "right")} for row in answers])
    records = Records(store)
    records.write(VerifyRecord(fingerprint="v", shards=["a", "b"]))
    records.write(ScoreRecord(answers=records.fingerprint_of_answers(), judge="rules"))
    return store.folder


@pytest.fixture
def copy(mixed, tmp_path):
    return Store(str(shutil.copytree(mixed, tmp_path / "copy")))


def rows(frame, *columns):
    return [tuple(row) for row in frame[list(columns)].astype(object).where(frame.notna(), None).to_numpy()]


def test_a_released_store_opens_and_stays_as_it_is(released):
    def files():
        return {path: path.stat().st_mtime_ns for path in released.rglob("*")}

    before, study = files(), exposure.open(released)
    assert study.support["support"].sum() == study["support"]["support"].sum() == 131
    assert "items" in study.tables and "traces" not in study and "support" in dir(study)
    assert study.traces.empty and "claimed" in study.traces
    assert ["answers", "69"] in [line.split() for line in repr(study).splitlines()]
    results = study.results()
    assert (len(results), results["em"].sum(), set(results["status"])) == (69, 35, {"scored"})
    stored = study.answers.sort_values(ANSWER_KEY)
    assert rows(results, "answer", "support", "stratum") == rows(stored, "answer", "support", "stratum")
    assert not [name for name in results if name.endswith(("_x", "_y"))]
    assert files() == before


def test_a_uri_and_text_name_the_same_store(released):
    assert exposure.open(released.as_uri()).location == exposure.open(str(released)).location == str(released)


@pytest.mark.parametrize("name", ["", "missing", "file"])
def test_a_path_with_no_study_is_refused_and_not_created(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(ExposureError, match="there is no study in"):
        exposure.open(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_an_unknown_table_is_named(released):
    study = exposure.open(released)
    with pytest.raises(ExposureError, match=r"no table 'suport'.* support"):
        study["suport"]
    assert not hasattr(study, "suport")


def test_each_answer_has_one_row_with_its_own_exposure(mixed):
    results = exposure.open(mixed).results()
    assert rows(results, "model", "question_id", "run", "status", "em", "support", "lexical_so", "stratum") == [
        ("all", "fake", 0, "scored", 0, 0, 0, "0"),
        ("all", "hop", 0, "scored", 0, 2, 4, "2–5"),
        ("all", "plain", 0, "failed", None, 9, 18, "6–20"),
        ("all", "plain", 0, "scored", 1, 9, 18, "9–99"),
        ("all", "plain", 1, "scored", 0, 9, 18, "6–20"),
        ("all", "unsure", 0, "scored", 0, None, None, "unknown"),
        ("early", "plain", 0, "scored", 0, 1, None, "1"),
        ("file", "implied", 0, "scored", 1, 2, 4, "2–5"),
    ]
    assert rows(results, "subject", "item_support", "question")[-2:] == [("Emma", 9, "Who?"), ("Austen", 2, None)]
    assert [list(results["accepted_answers"][row]) for row in (0, 3, 7)] == [[], ["Austen"], ["Steventon"]]


@pytest.mark.filterwarnings("error")
def test_added_answers_are_unscored_and_leave_the_other_scores(copy):
    copy.append("answers", [answer("new", "plain", "emma")])
    results = exposure.open(copy.location).results()
    assert rows(results, "model", "status", "em")[-2:] == [("file", "scored", 1), ("new", "unscored", None)]


def test_scores_of_earlier_answers_do_not_pass_as_current(copy):
    copy.replace("answers", [answer("early", "plain", "emma", "other", unit="changed")], "model = 'early'")
    with pytest.warns(UserWarning, match="run `exposure score`"):
        results = exposure.open(copy.location).results()
    assert results["em"].isna().all() and set(results["status"]) == {"out_of_date", "failed"}


def test_support_of_an_unfinished_verify_does_not_pass_as_current(copy):
    copy.delete("stages", "stage = 'verify'")
    with pytest.warns(UserWarning, match="run `exposure verify`"):
        results = exposure.open(copy.location).results()
    assert set(rows(results[results["kind"] != "invented"], "support", "stratum")) == {(None, "unknown")}


def test_a_checkpoint_has_the_measures_that_the_report_has(tmp_path, monkeypatch):
    store = unpacked("format-2.tar.gz", tmp_path, monkeypatch)
    columns = ["item_id", "support", "support_low", "support_high"]
    weighted = set(rows(pa.table(DeltaTable(store.path("weighted_support")).scan()).to_pandas(), *columns))
    assert set(rows(exposure.open(store.location).results(), *columns)) == weighted and ("ada", 6, 6, 6) in weighted


@pytest.mark.parametrize("read", [["a"], Reading.of_order(["a", "a"], 2)])
def test_a_model_with_its_own_reading_has_every_measure_until_verify_runs_again(copy, read):
    Records(copy).write(CountRecord(source="corpus"))
    measures = {"item_id": "emma", "support": 7, "support_low": 4, "support_high": 8, "lexical_so": 9, "finding": "f"}
    if isinstance(read, Reading):
        copy.replace("models", [{"model": "early", "shards": ["a"], "training": read.as_json()}])
    copy.replace("reading_support", [measures | {"reading": key_of_reading("v", read)}])

    def early():
        return rows(exposure.open(copy.location).results().query("model == 'early'"), *measures, "stratum")

    assert early() == [(*measures.values(), "6–20")]
    Records(copy).write(VerifyRecord(fingerprint="w", shards=["a", "b"]))
    with pytest.warns(UserWarning, match="exposure of early is older than verify"):
        assert early() == [("emma", None, None, None, None, None, "unknown")]


def test_a_study_with_no_answers_has_no_results(tmp_path):
    Store(str(tmp_path)).append("items", [{"item_id": "one"}])
    results = exposure.open(tmp_path).results()
    assert results.empty and {"em", "support", "subject"} <= set(results)


def test_importing_is_quick_and_reading_needs_no_spark(released):
    program = (
        "import sys, exposure; assert not {'pandas', 'pyarrow'} & set(sys.modules);"
        "exposure.open(sys.argv[1]).results(); assert not {'pyspark', 'torch', 'hydra'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, released], check=True)


def test_answers_that_score_imported_are_current(released, run, tmp_path):
    folder = shutil.copytree(released, tmp_path / "study")
    item = exposure.open(folder).items.iloc[0]
    (tmp_path / "mine.csv").write_text(f'item_id,answer\n{item["item_id"]},"{item["object"]}"\n', encoding="utf-8")
    run("score", folder, f"answers.path={tmp_path / 'mine.csv'}")
    results = exposure.open(folder).results()
    mine = results[results["model"] == "mine"]
    assert len(results) == 70 and rows(mine, "subject", "em", "status") == [(item["subject"], 1, "scored")]
    assert mine["support"].item() == mine["item_support"].item() > 0
