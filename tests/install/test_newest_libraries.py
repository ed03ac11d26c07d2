"""What a new user gets: the wheel, outside the checkout, with the newest libraries that it allows.

The expected values are those of the locked environment. Set INSTALL_PYTHON to test another Python.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exposure.caches import cache_folder
from exposure.demo.sample import write_corpus
from exposure.store.tables import Store

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[2]
# For each fact: its support, the model's answer, and whether that is right.
EXPECTED = {
    ("France", "capital", "Paris"): (20, "The capital of France is Paris.", True),
    ("Japan", "capital", "Tokyo"): (7, "The capital of Japan is Tokyo.", True),
    ("Hamlet", "author", "William Shakespeare"): (4, "The play's author, William Shakespeare, wrote Hamlet.", True),
    ("Microsoft", "founded by", "Bill Gates"): (3, "Microsoft Founder: Steve Ballmer", False),
    ("Ada Lovelace", "date of birth", "1815"): (1, "Ada Lovelace was born in 1815.", True),
    ("Tuvalu", "capital", "Funafuti"): (1, "The capital of Tuvalu is Tuvalu.", False),
}


def install(folder):
    uv = os.environ.get("UV") or Path(sys.executable).with_name("uv")
    # From a copy, so that leftovers of an earlier build cannot supply a file that the wheel lacks.
    for name in ("exposure", "conf"):
        shutil.copytree(CHECKOUT / name, folder / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, folder / "source")
    python = os.environ.get("INSTALL_PYTHON") or sys.executable
    subprocess.run([uv, "venv", "--quiet", "--python", python, "env"], cwd=folder, check=True)
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", ".", "source"], cwd=folder, check=True)
    (wheel,) = folder.glob("*.whl")
    subprocess.run([uv, "pip", "install", "--python", "env", wheel], cwd=folder, check=True)
    shutil.rmtree(folder / "source")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    install(folder)
    # The jars are shared, but the tagger must be exported anew by the new libraries.
    (folder / "cache").mkdir()
    (folder / "cache" / "jars").symlink_to(cache_folder("jars"))
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYSPARK"))}
    environment |= {"EXPOSURE_CACHE": str(folder / "cache"), "CUDA_VISIBLE_DEVICES": ""}
    command = [folder / "env" / "bin" / "exposure", "run", f"corpus.path={write_corpus()}"]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    shutil.rmtree(folder / "env")
    assert result.returncode == 0, result.stderr
    print(result.stderr)
    return folder / "study"


def rows_by_fact(study, table):
    store = Store(str(study))
    facts = {
        row["item_id"]: (row["subject"], row["relation"], row["object"]) for row in store.read("items").to_pylist()
    }
    return {facts[row["item_id"]]: row for row in store.read(table).to_pylist()}


def test_facts_have_their_support(study):
    support = {fact: row["support"] for fact, row in rows_by_fact(study, "support").items()}
    expected = {fact: each[0] for fact, each in EXPECTED.items()}
    # The verifier runs in int8, so another processor may turn one of a frequent fact's verdicts.
    assert {fact: support.get(fact) for fact in EXPECTED} == pytest.approx(expected, rel=0.06)
    # The sample names Sydney only to deny that it is the capital.
    assert [fact[2] for fact in support if fact[:2] == ("Australia", "capital")] == ["Canberra"]


def test_answers_and_their_scores(study):
    answers, scores = rows_by_fact(study, "answers"), rows_by_fact(study, "scores")
    found = {fact: (answers[fact]["answer"], bool(scores[fact]["em"])) for fact in EXPECTED}
    assert found == {fact: each[1:] for fact, each in EXPECTED.items()}


def test_the_report_gives_the_accuracy(study):
    (model,) = json.loads((study / "report" / "summary.json").read_text())["models"]
    # Another processor may round a near tie the other way, which can turn one answer.
    assert model["overall"]["accuracy"]["value"] == pytest.approx(34 / 66, abs=1.01 / 66)
    assert "Recall by exposure" in (study / "report" / "index.html").read_text()
