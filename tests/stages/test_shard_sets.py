"""Given facts, sampling beyond k, sets of shards and resumption, on real Spark and Delta."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from fake_server import serve
from helpers import count, fact, tables_of, write_lines, write_shard

from exposure.cli import load_settings
from exposure.commands.upkeep import compact, show_status
from exposure.commands.validate import validate_support
from exposure.errors import ExposureError
from exposure.store.scans import Scans

pytestmark = pytest.mark.slow

ITEMS = [
    {"id": "often", "subject": "Peru", "relation": "capital", "object": "Lima"},
    {"id": "late", "subject": "Ada Lovelace", "relation": "P19", "object": "London"},
    {"id": "never", "subject": "Chad", "relation": "capital", "object": "N'Djamena"},
    {"id": "unsearchable", "subject": "!!!", "relation": "genre", "object": "rock"},
]
K = 8


def texts_of(shard):
    stating = [f"Lima is the capital of Peru. Note {shard}.{row}." for row in range(50)]
    mentioning = [f"We left Lima and saw Peru. Note {shard}.{row}." for row in range(50)]
    return stating + mentioning + ["Chad is dry."] + ["Ada Lovelace was born in London."] * (shard > 0)


@pytest.fixture(scope="module")
def original(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for shard in range(4):
        write_shard(
            folder / "corpus" / f"s{shard}.parquet",
            texts_of(shard),
            30,
            id=[f"shard_{100 * shard + row + 10 * shard}" for row in range(len(texts_of(shard)))],
        )
    write_lines(folder / "items.jsonl", ITEMS)
    run("count verify ask", folder / "store", *keys(folder))
    return folder


@pytest.fixture
def study(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def keys(folder):
    paths = [f"corpus.path={folder / 'corpus'}", f"items.path={folder / 'items.jsonl'}"]
    return [*paths, f"count.candidates={K}"]


def by_item(store, table):
    return {row["item_id"]: row for row in store.read(table).to_pylist()}


def sample(store, table):
    return sorted(row["doc_id"] for row in store.read(table).to_pylist() if row["item_id"] == "often")


def expected_sample(shards):
    """From one counter that sees all of these shards' documents, with no Spark, merging or thinning."""
    texts = [text for shard in shards for text in (texts_of(shard) + [""] * 10)[:110]]
    return sorted(row["doc_id"] for row in count([fact("Peru", "capital", "Lima", item_id="often")], texts, size=K)[1])


def test_counts_are_exact_and_support_is_estimated(run, study):
    store = run("", study / "store")
    often, late, never, unsearchable = (by_item(store, "support")[item["id"]] for item in ITEMS)
    assert (often["lexical_so"], often["lexical_sro"]) == (400, 200) and K <= often["verified"] <= 3 * K
    # The ranker puts the statements and the co-mentions into different bands, so a few verdicts give the exact count.
    assert often["support_low"] < often["support_uncorrected"] == 200 < often["support_high"]
    assert often["support"] == pytest.approx(200, rel=0.05)
    assert [each["finding"] for each in (often, late, never)] == ["found_in_sample", "all_read", "never_together"]
    assert often["error_rates"] == "shipped"
    assert (late["support"], late["distinct_support"], late["distinct_subject_frequency"]) == (3, 1, 1)
    assert (never["support"], never["subject_frequency"], never["object_frequency"], never["sites"]) == (
        0,
        4,
        0,
        None,
    )
    assert (unsearchable["support"], unsearchable["lexical_so"]) == (None, None)
    assert sample(store, "candidates") == expected_sample(range(4))
    assert {row["item_id"]: row["stratum"] for row in store.read("questions").to_pylist()}["unsearchable"] == "unknown"


def test_fewer_shards_need_no_corpus_and_reach_the_report(run, study):
    shutil.rmtree(study / "corpus")
    with serve(lambda prompt, key: (200, "<script>London</script>")) as server:
        run(
            "answer score",
            study / "store",
            "model=openai",
            "model.name=<b>$x^$</b>",
            f"model.base_url={server.url}",
        )
    before = tables_of(store := run("", study / "store"))
    run("report", study / "store", "corpus.first_shards=1")
    assert tables_of(store) == before
    assert [by_item(store, "reading_support")[name]["lexical_so"] for name in ("often", "late")] == [100, 0]
    assert len(read := sample(store, "shard_evidence")) >= K and set(read) <= set(expected_sample([0]))
    assert json.loads(Path(store.path("report/summary.json")).read_text())["corpus"]["documents"] == 101
    zero = json.loads(Path(store.path("report/summary.json")).read_text())["models"][0]["strata"][0]
    assert (zero["n"], zero["correct"]) == (2, 1)
    page = Path(store.path("report/index.html")).read_text()
    assert "&lt;b&gt;$x^$" in page and "<b>$" not in page

    run("verify", study / "store", "corpus.shards=[s1,s3]")
    assert [by_item(store, "support")[name]["lexical_so"] for name in ("often", "late")] == [200, 2]
    run("verify", study / "store", "corpus.first_shards=1")
    assert by_item(store, "questions")["late"]["stratum"] == by_item(store, "answers")["late"]["stratum"] == "0"


def test_a_changed_corpus_and_a_crash_leave_the_right_counts(run, study, monkeypatch):
    (study / "corpus" / "s2.parquet").unlink()
    write_shard(study / "corpus" / "s3.parquet", ["Lima, Peru."] * 7)
    commit, committed = Scans.commit, []

    def crash_once(scans, tallies, item_set):
        committed.extend(tallies)
        if len(committed) == 1:
            raise KeyboardInterrupt
        commit(scans, tallies, item_set)

    monkeypatch.setattr(Scans, "commit", crash_once)
    with pytest.raises(KeyboardInterrupt):
        run("count", study / "store", *keys(study))
    with pytest.raises(ExposureError, match="count has not finished"):
        run("ask", study / "store")
    settings = load_settings([f"store={study / 'store'}"])
    states = [row["state"] for row in show_status(settings)]
    assert states == ["not started", "unfinished", "stale", "stale", "not started", "not started"]
    compact(settings)
    store = run("count", study / "store", *keys(study))
    rows = [(row["shard"], row["lexical_so"]) for row in store.read("counts").to_pylist() if row["item_id"] == "often"]
    assert sorted(rows) == [("s0", 100), ("s1", 100), ("s3", 7)] and committed == ["s3", "s3"]
    with pytest.raises(ExposureError, match="verify is out of date"):
        run("ask", study / "store")


def test_answering_resumes_after_an_outage_and_stores_no_key(run, study, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    with serve(lambda prompt, key: (503, key) if "Chad" in prompt else (200, "Lima")) as server:
        model = ["model=openai", "model.name=m", "model.retries=0", f"model.base_url={server.url}"]
        with pytest.raises(ExposureError, match="failed on 1 prompts"):
            run("answer", study / "store", *model)
        server.reply = lambda prompt, key: (200, "Lima")
        store = run("answer score report", study / "store", *model)
    assert Counter("Chad" in prompt for prompt in server.prompts if "Question" in prompt) == {
        True: 2,
        False: 3,
    }
    assert store.read("answers")["answer"].to_pylist() == ["Lima"] * 4
    assert not [file for file in study.rglob("*") if file.is_file() and b"sk-not" in file.read_bytes()]


def test_a_language_model_verifies_inside_spark(run, study):
    def reply(prompt, key):
        return 200, "Hmm" if "Ada" in prompt else "Yes"

    with serve(reply) as server:
        model = ["verify.model=openai", "verify.model.name=m", f"verify.model.base_url={server.url}"]
        support = by_item(run("verify", study / "store", "verify.verifiers=[llm]", *model), "support")
    assert support["often"]["support"] == 400
    assert [support["late"][name] for name in ("support", "support_low", "support_high")] == [None, 0, 3]
    assert sum("Ada" in prompt for prompt in server.prompts) == 1


def test_a_file_that_is_damaged_inside_is_named_in_one_line(run, study):
    file = study / "corpus" / "s0.parquet"
    file.write_bytes(b"PAR1" + b"\xff" * 200 + file.read_bytes()[204:])
    with pytest.raises(ExposureError, match=r"^\S*s0\.parquet cannot be read from row 0"):
        run("count", study / "store", *keys(study))


def test_validate_support(run, original, tmp_path):
    texts = {
        "Lima is the capital of Peru.": True,
        "We left Lima and saw Peru.": False,
        "Its capital is Lima.": True,
    }
    rows = [ITEMS[0] | {"text": text, "supported": label} for text, label in texts.items()]
    labels = write_lines(tmp_path / "labels.jsonl", [*rows, ITEMS[1] | {"text": "Nothing.", "supported": False}])
    found = validate_support(load_settings([]), str(labels))["all"]["relation"]
    assert [found[name]["value"] for name in ("accuracy", "precision", "recall")] == [0.75, 1, 0.5]
