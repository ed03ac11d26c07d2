"""Aggregation, rivals and audits on real Spark and Delta, with the fast tagger."""

import csv
import json

import pytest
from helpers import QUICK_JVM, write_lines, write_shard

from exposure.cli import load_settings
from exposure.commands.audit import export_sheet, read_sheets
from exposure.commands.validate import validate_relations
from exposure.errors import ExposureError
from exposure.store.records import ItemsRecord, Records

pytestmark = pytest.mark.slow

TEXTS = [
    *["Ada Lovelace was born in Leeds."] * 3,
    "Ada Lovelace was born in Paris.",
    "Tom Noel was born in Lyon, France.",
    "Tom Noel was born in France.",
    "Tom Noel was born in 1900.",
    "Tom Noel was born on May 3, 1900.",
    "Anne Lee's father was Tom Noel.",
    "Tom Noel's daughter Anne Lee left.",
    "Tom Noel's daughter Anne Lee came back.",
    "Tom Noel's son Ben Noel left.",
    "Ben Noel sailed. He died in the U.S.",
    "The Center was founded in 1988.",
    "Mia Berg and her husband <b>Olaf</b> left.",
    "<p>**Mia Berg**[1] was born in\nBergen.</p>",
    "=1+1 Zorblat Quux was born in Wibbleton.",
]
FAST = ["tagger=fast"]


@pytest.fixture(scope="module")
def study(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("facts")
    overrides = [f"corpus.path={write_shard(folder / 'a.parquet', TEXTS)}", *FAST]
    return run("extract count verify", folder / "store", *overrides), overrides


def rows(store, table):
    return {(row["subject"], row["relation"], row["object"]): row for row in store.read(table).to_pylist()}


def test_only_true_rivals_contest_a_fact(study):
    contested = {
        key: (row["rivals"], row["rival_documents"]) for key, row in rows(study[0], "facts").items() if row["contested"]
    }
    assert contested == {
        ("Ada Lovelace", "place of birth", "Leeds"): (["Paris"], [1]),
        ("Ada Lovelace", "place of birth", "Paris"): (["Leeds"], [3]),
    }
    assert not any(subject == "Ada Lovelace" for subject, *_ in rows(study[0], "items"))


def test_a_fact_and_its_inverse_are_one(study):
    facts, items = rows(study[0], "facts"), rows(study[0], "items")
    assert facts["Anne Lee", "father", "Tom Noel"]["documents"] == 3
    assert ("Tom Noel", "child", "Anne Lee") not in facts
    assert items["Tom Noel", "child", "Ben Noel"]["answers"] == ["Ben Noel", "Anne Lee"]


def test_unsound_facts_are_no_items_and_are_counted_by_reason(study):
    unsound = {("Center", "inception", "1988"), ("Mia Berg", "spouse", "Olaf")}
    assert unsound <= rows(study[0], "facts").keys() - rows(study[0], "items").keys()
    dropped = Records(study[0]).require(ItemsRecord).dropped
    assert (dropped["subject_unclear_outside_its_page"], dropped["person_not_named_in_full"]) == (1, 1)


def test_a_mention_has_the_documents_own_text_and_clean_names(study):
    row = rows(study[0], "mentions")["Mia Berg", "place of birth", "Bergen"]
    assert TEXTS[row["row"]][row["start"] : row["end"]] == row["sentence"] == "Mia Berg**[1] was born in\nBergen."


def test_count_and_verify_find_what_extract_merged(study):
    item = rows(study[0], "items")["Ben Noel", "place of death", "United States"]
    support = {row["item_id"]: row["support"] for row in study[0].read("support").to_pylist()}
    assert support[item["item_id"]] == 1


@pytest.mark.parametrize("table", ["facts", "evidence"])
def test_an_audit_there_and_back(study, table, tmp_path):
    settings = load_settings([f"store={study[0].location}", QUICK_JVM])
    with open(export_sheet(settings, table), encoding="utf-8-sig", newline="") as file:
        sheet = list(csv.DictReader(file))
    assert len(sheet) == study[0].count(table)
    assert "'=1+1 Zorblat Quux was born in Wibbleton." in [row["text"] for row in sheet]
    marked = write_lines(tmp_path / "marked.jsonl", [row | {"mark": "yes"} for row in sheet])
    assert read_sheets(settings, [str(marked)])["relations"]["all"]["precision"]["value"] == 1
    with pytest.raises(ExposureError, match="may hold marks"):
        export_sheet(settings, table)


def test_a_new_threshold_needs_no_new_pass(run, study):
    store, overrides = study
    before, mentions = set(rows(store, "facts")), store.read("mentions").sort_by("row")
    scanned = store.open("mentions").file_uris()
    run("extract", store.location, *overrides, "extract.threshold=0.6")
    assert before - set(rows(store, "facts")) == {("Zorblat Quux", "place of birth", "Wibbleton")}
    assert store.open("mentions").file_uris() == scanned and store.read("mentions").sort_by("row") == mentions


def test_validate_relations(tmp_path):
    def document(place):
        triple = {"subject": ["Ada Lovelace"], "property": "P19", "object": [place], "same_sentence": True}
        return {"text": "Ada Lovelace was born in Leeds.", "triples": [triple]}

    (file := tmp_path / "gold.json").write_text(json.dumps([document("Leeds"), document("York")]))
    result = validate_relations(load_settings([*FAST, QUICK_JVM]), str(file))["all"]
    assert (result["precision"]["value"], result["recall"]["value"]) == (0.5, 0.5)
