"""The report of a released store, to which answers from a file are added."""

import csv
import json
import tarfile
from pathlib import Path

import pytest

import exposure

pytestmark = pytest.mark.slow


@pytest.fixture
def store(tmp_path):
    with tarfile.open(Path(__file__).parents[2] / "store" / "format-1.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "study"


def report_of(store):
    summary, page = ((store / "report" / name).read_text(encoding="utf-8") for name in ("summary.json", "index.html"))
    return json.loads(summary), page


def test_a_broken_model_has_a_warning_in_place_of_findings(run, store, capsys):
    tables = run("", store)
    tables.replace("answers", [row | {"answer": "The"} for row in tables.read("answers").to_pylist()])
    run("score report", store)
    summary, page = report_of(store)
    (warning,) = summary["warnings"]
    assert warning["symptom"] == "empty" and "Of 69 answers, 69 are empty" in warning["message"]
    assert summary["findings"] == [] and summary["models"][0]["overall"]["n"] == 69
    assert page.index("look broken") < page.index("answer.again=true") < page.index('id="browse"')
    assert "It is right in" not in page and "<figure>" not in page and "Accuracy by support" not in page
    printed = capsys.readouterr().out
    assert warning["message"] in printed and "answer.again=true" in printed and "accuracy" not in printed


def test_other_models_keep_their_findings(run, store, tmp_path):
    stock, broken = "<script>x</script>", "<b>broken</b>"
    with (tmp_path / "answers.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(item_id, broken, stock) for item_id in exposure.open(store).items["item_id"]]
        csv.writer(file).writerows([("item_id", "model", "answer"), *rows])
    run("score report", store, f"answers.path={tmp_path / 'answers.csv'}")
    summary, page = report_of(store)
    healthy = summary["models"][0]["model"]
    assert [(each["model"], each["symptom"]) for each in summary["warnings"]] == [(broken, "identical")]
    assert [each["about"] for each in summary["findings"]] == [healthy]
    assert "answers.path" in summary["warnings"][0]["advice"]
    assert "<figure>" in page and stock not in page and broken not in page
    assert broken in (store / "report/tables/strata.csv").read_text(encoding="utf-8")
    assert broken not in (store / "report/tables/add_data.csv").read_text(encoding="utf-8")
