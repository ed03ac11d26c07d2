"""Every stage on real Spark, Delta and models, over a corpus whose counts are known."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pyarrow as pa
import pytest
from deltalake import DeltaTable
from helpers import QUICK_JVM, write_shard
from nbclient import NotebookClient

from exposure.store.tables import Store

pytestmark = pytest.mark.slow

FIRST = [
    "😀 Hello there.\nAs you know 😀, Albert Einstein was born in Ulm. Albert Einstein was born in Ulm, as I said.",
    "Paris is the capital of France.",
    "Paris is the capital of France.",
    "Microsoft was founded by Bill Gates and Paul Allen.",
    "Albert Einstein was not born in Ulm, the pamphlet claims.",
    None,
]
SECOND = [
    "The capital of France is Paris. It rains there.",
    "We left Paris and cycled across France.",
    "Albert Einstein liked to sail. Einstein was born in Ulm.",
    "Bill Gates founded Microsoft.",
    "😀 " + "the shop grew, and " * 150 + "it moved to an old mill in Kansas City, Kansas.",
    "",
]
PUBLIC_COLUMNS = {
    "mentions": "fact_id doc_id start end sentence subject_text object_text score",
    "facts": "fact_id subject relation property object documents distinct_documents",
    "items": "item_id subject relation object question answers",
    "counts": "item_id shard lexical_so lexical_sro",
    "candidates": "item_id doc_id passage rank",
    "evidence": "item_id doc_id passage score supported",
    "support": "item_id lexical_so lexical_sro support support_low support_high",
    "questions": "question_id item_id kind condition stratum",
    "answers": "question_id model prompt answer",
    "scores": "question_id item_id model em em_verbatim em_strict f1 judge",
}
FACTS = {
    ("Albert Einstein", "P19", "Ulm"): (2, 2, 3),
    ("France", "P36", "Paris"): (3, 2, 3),
    ("Microsoft", "P112", "Bill Gates"): (2, 2, 2),
    ("Microsoft", "P112", "Paul Allen"): (1, 1, 1),
    ("Kansas City", "P131", "Kansas"): (1, 1, 1),
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """One shard in FineWeb-Edu's layout, and one in nanochat's."""
    folder = tmp_path_factory.mktemp("corpus")
    write_shard(
        folder / "a.parquet",
        FIRST,
        id=[f"<urn:{row}>" for row in range(6)],
        url=[f"http://{row}.example" for row in range(6)],
    )
    write_shard(folder / "b.parquet", SECOND, rows_per_group=2)
    return folder


@pytest.fixture(scope="module")
def store(run, corpus, tmp_path_factory):
    return run("run", tmp_path_factory.mktemp("store") / "my study", f"corpus.path={corpus}", "report.min_n=2")


def facts_of(store):
    return {
        (row["subject"], row["property"], row["object"]): (
            row["documents"],
            row["distinct_documents"],
            row["mentions"],
        )
        for row in store.read("facts").to_pylist()
    }


def by_subject(store, table):
    subjects = {row["item_id"]: row["subject"] for row in store.read("items").to_pylist()}
    return {subjects[row["item_id"]]: row for row in store.read(table).to_pylist()}


@pytest.mark.parametrize("name", PUBLIC_COLUMNS)
def test_public_tables_open_in_deltalake(store, name):
    table = DeltaTable(store.path(name))
    rows = pa.table(table.scan())
    assert len(rows) and set(PUBLIC_COLUMNS[name].split()) <= set(rows.column_names)
    assert table.metadata().configuration["exposure.format"] == "4"


def test_facts_and_mentions(store):
    assert facts_of(store) == FACTS
    texts = {f"<urn:{row}>": text for row, text in enumerate(FIRST)} | {
        f"b_{row}": text for row, text in enumerate(SECOND)
    }
    for row in store.read("mentions").to_pylist():
        assert texts[row["doc_id"]][row["start"] : row["end"]] == row["sentence"]
        assert row["subject_text"] in row["sentence"] and row["object_text"] in row["sentence"]


def test_support(store):
    columns = "lexical_so lexical_sro support distinct_lexical_so distinct_support sites"
    rows = by_subject(store, "support")
    assert {subject: [row[name] for name in columns.split()] for subject, row in rows.items()} == {
        "Albert Einstein": [3, 3, 2, 3, 2, 2],
        "France": [4, 3, 3, 3, 2, 2],
        "Microsoft": [2, 2, 2, 2, 2, 1],
        "Kansas City": [1, 0, 1, 1, 1, 0],
    }
    for row in rows.values():
        assert row["support"] - 1 <= row["support_low"] <= row["support"] <= row["support_high"] <= row["lexical_so"]


def test_questions_answers_and_scores(store):
    questions, answers = by_subject(store, "questions"), by_subject(store, "answers")
    assert set(questions) == set(answers) == {"Albert Einstein", "France", "Microsoft"}
    assert questions["Microsoft"]["answers"] == ["Bill Gates", "Paul Allen"]
    assert "Paris" in answers["France"]["answer"] and answers["France"]["support"] == 3
    assert by_subject(store, "scores")["France"]["em"] == 1


def test_report(store):
    summary = json.loads(Path(store.path("report/summary.json")).read_text())
    zero, _, few, *_ = summary["models"][0]["strata"]
    assert (zero["stratum"], zero["accuracy"]["value"]) == ("0", None)
    assert (few["stratum"], few["n"]) == ("2–5", 3)
    assert few["accuracy"]["value"] == sum(store.read("scores")["em"].to_pylist()) / 3
    assert summary["dropped"]["ask"] == {"question_contains_answer": 1}
    assert summary["corpus"]["documents"] == 12


def test_a_second_run_repeats_no_work(run, store, corpus):
    tables = ["mentions", "facts", "counts", "verdicts", "support", "answers"]
    before = [store.open(name).version() for name in tables]
    run("run", store.location, f"corpus.path={corpus}", "report.min_n=2")
    assert [store.open(name).version() for name in tables] == before


def test_evidence_needs_no_java(store):
    command = [sys.executable, "-m", "exposure", "evidence", "albert einstein", f"store={store.location}"]
    environment = os.environ | {"JAVA_HOME": "/nowhere", "COLUMNS": "200"}
    shown = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert "[[Einstein]] was born in [[Ulm]]" in shown
    assert re.search(r"does not state it \(0\.\d\d\), <urn:4>", shown)


@pytest.mark.parametrize(("name", "shown"), [("facts_and_evidence", "states it"), ("comparing_models", "distilgpt2")])
def test_notebooks(store, tmp_path, monkeypatch, name, shown):
    monkeypatch.setenv("EXPOSURE_STORE", str(shutil.copytree(store.location, tmp_path / "copy")))
    notebook = nbformat.read(Path(__file__).parents[2] / "notebooks" / f"{name}.ipynb", 4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert shown in str(notebook.cells[-1].outputs)


def test_spark_submit_with_spark_nlp_mines_the_same(corpus, tmp_path):
    """A bare spark-submit, with no --packages. One name comes after an emoji."""
    pytest.importorskip("sparknlp", reason="the sparknlp extra is not installed")
    job = Path(__file__).parents[2] / "jobs" / "extract.py"
    programs = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    command = [programs / "spark-submit", "--master", "local[2]", "--driver-memory", "2g"]
    command += ["--driver-java-options", QUICK_JVM.partition("=")[2], job]
    command += [f"corpus.path={corpus}", "store=submitted", "tagger=sparknlp"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    output = result.stdout + result.stderr
    assert result.returncode == 0, output
    assert "Spark runs on local[2]" in output and " INFO " not in output
    assert facts_of(Store(str(tmp_path / "submitted"))) == FACTS
