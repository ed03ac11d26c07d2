"""Statements in a crowd of co-mentions, on real Spark with the real relation model, and each source of error rates."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest
from fake_server import serve
from helpers import ON_CPU, tables_of, write_lines, write_shard

from exposure.cli import load_settings
from exposure.commands.audit import export_sheet, read_sheets
from exposure.commands.correct import correct
from exposure.commands.evidence import show_evidence
from exposure.commands.plan import plan
from exposure.errors import ExposureError

pytestmark = pytest.mark.slow

ITEMS = [
    {"id": "plain", "subject": "Ada Quill", "relation": "P19", "object": "Leeds"},
    {"id": "crowded", "subject": "Tom Reed", "relation": "P19", "object": "Derby"},
    {"id": "unstated", "subject": "Eva Marsh", "relation": "P19", "object": "Hull"},
]
K, STATEMENTS, CROWD = 8, 10, 600


def keys(folder):
    paths = [f"corpus.path={folder / 'corpus'}", f"items.path={folder / 'items.jsonl'}"]
    return [*paths, f"count.candidates={K}", "verify.verifiers=relation"]


def settings_of(folder, *more):
    return load_settings([f"store={folder / 'store'}", *ON_CPU, *keys(folder)[1:], *more])


@pytest.fixture(scope="module")
def original(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bands")
    texts = [f"Ada Quill was born in Leeds in {1900 + row}." for row in range(3)]
    texts += [f"Tom Reed was born in Derby in {1900 + row}." for row in range(STATEMENTS)]
    for name, town in (("Tom Reed", "Derby"), ("Eva Marsh", "Hull")):
        texts += [f"We thank {name}. It rained for {row} days. The bus to {town} is late." for row in range(CROWD)]
    for shard in range(2):
        write_shard(folder / "corpus" / f"s{shard}.parquet", texts[shard::2])
    write_lines(folder / "items.jsonl", ITEMS)
    run("count verify ask", folder / "store", *keys(folder))
    return folder


@pytest.fixture
def study(original, tmp_path):
    """A copy with no corpus, so that nothing can be scanned again."""
    return shutil.copytree(original, tmp_path / "copy", ignore=shutil.ignore_patterns("corpus"))


def support_in(store):
    return {row["item_id"]: row for row in store.read("support").to_pylist()}


def test_statements_are_found_in_a_crowd_and_the_report_says_how(run, study, capsys):
    with serve(lambda prompt, key: (200, "Leeds")) as server:
        store = run(
            "answer score report", study / "store", "model=openai", "model.name=m", f"model.base_url={server.url}"
        )
    plain, crowded, unstated = (support_in(store)[item["id"]] for item in ITEMS)
    assert (plain["support"], plain["finding"], plain["error_rates"]) == (3, "all_read", "shipped")
    assert crowded["support_low"] <= STATEMENTS <= crowded["support_high"] and 8 <= crowded["support"] <= 20
    assert (crowded["lexical_so"], crowded["support_uncorrected"]) == (STATEMENTS + CROWD, STATEMENTS)
    assert (unstated["support"], unstated["finding"]) == (0, "none_in_sample") and unstated["support_high"] > 0

    doubt = json.loads(Path(store.path("report/summary.json")).read_text())["models"][0]["doubt"]
    assert doubt["error_rates"] == {"shipped": 3} and [row["finding"] for row in doubt["zeros"]] == ["none_in_sample"]
    page = Path(store.path("report/index.html")).read_text()
    assert "that ship with Exposure" in page and f"a sample of up to {3 * K} (seed 0), stratified" in page
    show_evidence(settings_of(study), "Ada Quill")
    assert "read 3 and accepted 3. The interval covers sampling and the verifier's" in capsys.readouterr().out


def test_a_copied_passage_is_judged_once_and_hides_no_statement(run, tmp_path, capsys):
    texts = [f"Ada Quill was born in Leeds in {1900 + row}." for row in range(20)]
    texts += ["Ada Quill's daughter was born in Leeds."] * 4000 + ["Tom Reed was born in Derby."] * 500
    for shard in range(4):
        write_shard(tmp_path / "corpus" / f"s{shard}.parquet", texts[shard::4], rows_per_group=300)
    write_lines(tmp_path / "items.jsonl", ITEMS)
    store = run("count verify", tmp_path / "store", *keys(tmp_path)[:2])
    found = support_in(store)
    assert [(found[name]["support"], found[name]["distinct_support"]) for name in ("plain", "crowded")] == [
        (20, 20),
        (500, 1),
    ]
    assert store.count("verdicts") == 22 and store.count("evidence") == len(texts)
    show_evidence(load_settings([f"store={store.location}"]), "Tom Reed")
    assert capsys.readouterr().out.count("and 499 other documents") == 1


def test_rounds_can_be_changed_with_no_scan_and_no_result_depends_on_stored_verdicts(run, study):
    before = tables_of(store := run("", study / "store"), ["evidence", "support"])
    thorough, verdicts = support_in(store)["crowded"], store.count("verdicts")
    hasty = support_in(run("verify", study / "store", "verify.verifiers=relation", "verify.rounds=1"))["crowded"]
    assert hasty["verified"] == K < thorough["verified"] <= 3 * K
    assert hasty["support_high"] - hasty["support_low"] > thorough["support_high"] - thorough["support_low"]
    assert tables_of(run("verify", study / "store", "verify.verifiers=relation"), list(before)) == before
    assert store.count("verdicts") == verdicts


def test_a_sheet_is_blind_and_its_marks_replace_the_shipped_rates(run, study):
    with pytest.raises(ExposureError, match="needs marks"):
        run("verify", study / "store", "verify.verifiers=relation", "verify.error_rates=audit")
    settings = settings_of(study, "audit.per_stratum=12")
    with open(export_sheet(settings, "evidence"), encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert set(rows[0]) == {"mark", "claim", "text", "note", "doc_id", "subject", "relation", "object", "id"}
    for order in (rows, sorted(rows, key=lambda row: row["id"])):
        accepted = ["born" in row["text"] for row in order]
        assert 4 < sum(map(bool.__ne__, accepted, accepted[1:])) < len(rows) - 2

    with open(sheet := study / "marked.csv", "w", newline="") as file:
        csv.writer(file).writerows([list(rows[0]), *((row | {"mark": "no"}).values() for row in rows)])
    assert read_sheets(settings, [str(sheet)])["relations"]["all"]["precision"]["value"] == 0
    crowded = support_in(run("verify", study / "store", "verify.verifiers=relation"))["crowded"]
    assert (crowded["error_rates"], crowded["support"], crowded["support_uncorrected"]) == ("audit", 0, STATEMENTS)


def test_marks_that_were_picked_settle_their_own_passages_and_nothing_else(run, study, capsys):
    before = support_in(run("", study / "store"))
    settings = settings_of(study, "audit.per_stratum=100")
    with open(export_sheet(settings, "evidence"), encoding="utf-8-sig", newline="") as file:
        picked = [row | {"mark": "yes"} for row in csv.DictReader(file) if row["subject"] == "Eva Marsh"]
    with open(sheet := study / "marked.csv", "w", newline="") as file:
        csv.writer(file).writerows([list(picked[0]), *(row.values() for row in picked)])
    read_sheets(settings, [str(sheet)])
    after = support_in(run("verify", study / "store", "verify.verifiers=relation"))
    assert len(picked) >= 5 and "no random sample" in capsys.readouterr().err
    assert (after["plain"], after["crowded"]) == (before["plain"], before["crowded"])
    assert after["unstated"]["error_rates"] == "shipped" and after["unstated"]["support"] >= len(picked)


def test_correct_overrules_verdicts_and_shows_the_change(run, study, capsys):
    store = run("", study / "store")
    before, verdicts = support_in(store), store.count("verdicts")
    first, *others = sorted(store.read("evidence", ["doc_id"], "item_id = 'plain'")["doc_id"].to_pylist())

    def corrected(*lines):
        (study / "fixes.csv").write_text("\n".join(["item_id,doc_id,supported", *lines]))
        correct(load_settings([f"store={study / 'store'}"]), str(study / "fixes.csv"))
        return support_in(store)

    for lines, message in [
        ([f"plain,{first},no", "plain,elsewhere,no"], "line 3: no document 'elsewhere' was verified"),
        ([f"plain,{first},no", f"plain,{first},yes"], "line 3: an earlier row says the opposite"),
        ([f"other,{first},no"], "unknown item 'other'"),
        ([f"plain,{first},"], "no row has yes or no"),
    ]:
        with pytest.raises(ExposureError, match=message):
            corrected(*lines)
    assert not store.count("corrections")

    after = corrected(f"Ada Quill | P19 | Leeds,{first},no")
    assert (after["plain"]["support"], after["plain"]["supported"]) == (2, 2)
    assert after["crowded"] == before["crowded"] and store.count("verdicts") == verdicts
    assert re.search(r"Ada Quill \| P19 \| Leeds: support was 3\b.*, and is now 2\b", capsys.readouterr().out)
    show_evidence(settings_of(study), "Ada Quill")
    shown = capsys.readouterr().out
    assert "does not state it (as marked; the verifier gave " in shown
    assert "Tested: Ada Quill was born in Leeds.\nQuestion: Where was Ada Quill born?\n" in shown
    plain = corrected(*(f"plain,{each},yes" for each in (first, *others)))["plain"]
    assert (plain["support_low"], plain["support"], plain["support_high"]) == (3, 3, 3)


@pytest.mark.parametrize(
    ("stage", "key", "message"),
    [
        ("verify", "count.window=50", "count did not have count.window=50, but 1200"),
        ("verify", "count.candidates=32", "count did not have count.candidates=32, but 8"),
        ("verify", "seed=5", "count did not have seed=5"),
        ("verify", "corpus.text_column=body", "count did not have corpus.text_column=body"),
        ("ask", "verify.threshold=0.9", "verify did not have verify.threshold=0.9, but 0.5"),
        ("answer", "ask.kinds=reverse", r"ask did not have ask.kinds=\[reverse\]"),
    ],
)
def test_a_key_that_an_earlier_stage_did_not_have_is_refused(run, original, stage, key, message):
    with pytest.raises(ExposureError, match=message):
        run(stage, original / "store", "verify.verifiers=relation", key)


def test_a_later_stage_does_not_replace_the_items(run, study):
    with pytest.raises(ExposureError, match="has other items than those that were counted"):
        run("ask", study / "store", f"items.path={write_lines(study / 'one.jsonl', ITEMS[:1])}")
    assert run("ask", study / "store").count("items") == len(ITEMS)


def test_a_later_stage_takes_the_keys_of_count_and_its_corpus_elsewhere_but_no_other_corpus(run, original, study):
    shutil.copytree(original / "corpus", study / "corpus")
    run("verify", study / "store", *keys(study), "count.window=1200")
    write_shard(study / "corpus" / "s0.parquet", ["Other text."])
    with pytest.raises(ExposureError, match="has other shards"):
        run("verify", study / "store", *keys(study))


def test_an_llms_labels_replace_the_shipped_rates(run, study):
    with serve(lambda prompt, key: (200, "No")) as server:
        model = ["verify.model=openai", "verify.model.name=m", f"verify.model.base_url={server.url}"]
        store = run("verify", study / "store", "verify.verifiers=relation", "verify.error_rates=llm", *model)
    crowded = support_in(store)["crowded"]
    assert (crowded["error_rates"], crowded["support"], crowded["support_uncorrected"]) == ("llm", 0, STATEMENTS)
    assert 0 < sum("Claim:" in prompt for prompt in server.prompts) <= store.count("evidence")


def test_plan_bounds_the_verdicts(original, capsys):
    with serve(lambda prompt, key: (200, "Leeds")) as server:
        plan(settings_of(original, keys(original)[0], "model=openai", "model.name=m", f"model.base_url={server.url}"))
    (row,) = (line.split() for line in capsys.readouterr().out.splitlines() if line.split()[:1] == ["facts"])
    assert row[1:3] == [str(3 + 2 * K), str(3 + 2 * 3 * K)]
