"""A mixture of two corpora, its groups and facts that change, from the scan to the report."""

import csv
import json
import shutil

import pytest
from fake_server import serve
from helpers import write_lines, write_shard

from exposure.errors import ExposureError
from exposure.store.study import Study

pytestmark = pytest.mark.slow

OLD, NEW = "CC-MAIN-2013-20", "CC-MAIN-2024-10"
EINSTEIN, CURIE = "Albert Einstein was born in Ulm.", "Marie Curie was born in Warsaw."
NEWTON, POSTCARD = "Isaac Newton was born in Woolsthorpe.", "Albert Einstein once sent a postcard of Ulm."
FIRST, SECOND = "Zorbex is owned by Quillon.", "Zorbex is owned by Vantor."
WEB = [
    *[(EINSTEIN, 3, OLD), (POSTCARD, 5, NEW), (CURIE, 3, OLD), (CURIE, 4, NEW), ("Nothing.", 5, NEW)],
    *[(FIRST, 4, OLD)] * 3,
    *[(SECOND, 5, NEW)] * 2,
    *[(NEWTON, 3, OLD)] * 40,
    *[(NEWTON, 4, NEW)] * 10,
    (EINSTEIN, 1, NEW),
]
WIKI = [CURIE, SECOND, "Nothing else."]
FACTS = [
    ("einstein", "Albert Einstein", "P19", "Ulm", None),
    ("curie", "Marie Curie", "P19", "Warsaw", None),
    ("first", "Zorbex", "owned by", "Quillon", "2001"),
    ("second", "Zorbex", "owned by", "Vantor", "2020-05"),
    ("newton", "Isaac Newton", "P19", "Woolsthorpe", None),
]


def write_facts(file, facts):
    return write_lines(
        file, [dict(zip(("id", "subject", "relation", "object", "valid_from"), each, strict=True)) for each in facts]
    )


@pytest.fixture(scope="module")
def home(tmp_path_factory, run):
    home = tmp_path_factory.mktemp("groups")
    for number in (0, 1):
        texts, scores, dumps = zip(*WEB[number::2], strict=True)
        texts = [f"{text} Page {number}{row}." for row, text in enumerate(texts)]
        write_shard(home / f"web/{number}.parquet", texts, int_score=scores, dump=dumps)
    write_lines(home / "wiki.jsonl", [{"content": text} for text in WIKI])
    write_lines(home / "answers.jsonl", [{"item_id": each[0], "answer": "Quillon"} for each in FACTS])
    keys = [f"corpus.mixture.web.path={home}/web", "corpus.mixture.web.where=int_score > 1"]
    keys += [f"corpus.mixture.wiki.{each}" for each in (f"path={home}/wiki.jsonl", "text_column=content")]
    keys += [
        "corpus.mixture.wiki.epochs=3",
        "corpus.group_by=int_score,dump",
        "count.candidates=4",
    ]
    # The items come in two lots, so that each shard is scanned twice.
    run("count", home / "study", *keys, f"items.path={write_facts(home / 'facts.jsonl', FACTS[:2])}")
    run("count verify", home / "study", *keys, f"items.path={write_facts(home / 'facts.jsonl', FACTS)}")
    run("score report", home / "study", f"answers.path={home}/answers.jsonl", "report.min_n=1")
    return home


@pytest.fixture
def store(home, run):
    return run("", home / "study")


def table(home, name):
    return list(csv.DictReader((home / f"study/report/tables/{name}.csv").read_text("utf-8-sig").splitlines()))


def test_groups_are_counted_exactly_and_their_support_adds_up(store):
    sizes = {row["value"]: row["documents"] for row in store.read("groups", where="group_by = 'int_score'").to_pylist()}
    assert sizes == {"": 3, "3": 42, "4": 14, "5": 4}
    rows = store.read("group_support", where="group_by = 'int_score'").to_pylist()
    assert {(row["item_id"], row["value"]): (row["lexical_so"], round(row["support"])) for row in rows} == {
        **{("einstein", "3"): (1, 1), ("einstein", "5"): (1, 0), ("first", "4"): (3, 3)},
        **{("curie", value): (1, 1) for value in ("", "3", "4")},
        **{("second", "5"): (2, 2), ("second", ""): (1, 1), ("newton", "3"): (40, 40), ("newton", "4"): (10, 10)},
    }
    assert sum(row["verified"] for row in rows if row["item_id"] == "newton") < 50


def test_the_report_says_which_facts_a_stricter_filter_loses(home):
    filters = {row["at_least"]: row for row in table(home, "filters")}
    assert [int(filters[each]["documents_kept"]) for each in "345"] == [63, 21, 7]
    assert [int(filters[each]["items_lost"]) for each in ("3", "4", "5", NEW)] == [0, 1, 3, 2]
    lost = {
        row["item_id"]: row["perhaps_stated_up_to"] for row in table(home, "lost_items") if row["group_by"] != "dump"
    }
    assert lost == {"einstein": "3", "first": "4", "newton": "4"}
    assert "It loses 3 of the 5 items with a statement" in (home / "study/report/index.html").read_text()


def test_the_report_follows_each_object_over_the_crawls(home):
    rows = [(row["object"], row["first_day"], float(row["support"])) for row in table(home, "objects_by_crawl")]
    assert rows == [("Quillon", "2013-05-13", 3), ("Vantor", "2024-03-04", 2)]
    changing = json.loads((home / "study/report/summary.json").read_text())["changing_facts"]
    assert [each["support"] for each in changing["over_time"][0]["objects"]] == [[3, 0], [0, 2]]
    assert changing["undated_documents"] == 3 and (home / "study/report/figures/objects_over_time.pdf").exists()


def test_a_later_stage_cannot_add_a_group(home, run):
    with pytest.raises(ExposureError, match=r"count did not have corpus\.group_by=\[site\]"):
        run("verify", home / "study", "corpus.group_by=site")


def seen(store):
    return {row["item_id"]: round(row["seen"]) for row in store.read("exposures").to_pylist()}


def test_the_epochs_given_to_count_hold_for_a_model_and_each_corpus_has_its_part(home, store):
    assert seen(store) == {"einstein": 1, "curie": 2 + 3, "first": 3, "second": 2 + 3, "newton": 50}
    parts = [
        [row[name] for name in ("corpus", "documents", "items_only_here")]
        + [float(row["epochs"]), round(float(row["support"]))]
        for row in table(home, "corpora")
    ]
    assert parts == [["web", "60", "3", 1, 58], ["wiki", "3", "0", 3, 6]]
    of_wiki = {
        row["item_id"]: float(row["support"]) for row in table(home, "support_by_corpus") if row["corpus"] == "wiki"
    }
    assert of_wiki == {"curie": 3, "second": 3}
    assert table(home, "support_by_corpus")[0]["item"] == "Marie Curie | P19 | Warsaw"
    method = (home / "study/report/method.tex").read_text()
    assert "web 1, wiki 3" in method and "Of web, only the documents that meet" in method


def test_the_report_of_a_mixture_only_reads(home, run, tmp_path, monkeypatch, capsys):
    store = shutil.copytree(home / "study", tmp_path / "study")
    run("", store).delete("reading_support")
    with serve(lambda prompt, key: (200, "Ulm")) as server:
        run("ask answer score", store, "model=openai", "model.name=m", f"model.base_url={server.url}")
    monkeypatch.setattr(Study, "spark", property(lambda study: pytest.fail("the report started Spark")))
    run("report", store)
    assert "not stored yet" not in capsys.readouterr().err
    assert len(json.loads((store / "report/summary.json").read_text())["corpora"]["m"]) == 2


def test_the_report_takes_other_weights_with_no_new_scan(home, run, tmp_path, capsys):
    shutil.copytree(home / "study", tmp_path / "study")
    keys = ["corpus.mixture.web.weight=0", "corpus.mixture.wiki.weight=1", "corpus.token_bytes=1"]
    store = run("report", tmp_path / "study", *keys, f"training.tokens={10 * len(''.join(WIKI))}")
    assert seen(store) == {"einstein": 0, "curie": 10, "first": 0, "second": 10, "newton": 0}
    assert capsys.readouterr().err.count("not stored yet, so it is measured first") == 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("corpus.mixture.wikki.epochs=2", "wikki: there is no such corpus or folder, only web, wiki"),
        ("corpus.mixture.wiki.weight=2", "web has no weight"),
        ("corpus.mixture.wiki.epochs=0 corpus.mixture.web.epochs=0", "would have read nothing"),
        (
            "corpus.mixture.wiki.weight=1 corpus.mixture.web.weight=1 corpus.first_shards=1",
            "all shards must be counted",
        ),
        ("corpus.mixture.wiki.epochs=2 training.order=order.csv", "give no weights or epochs with it"),
        ("corpus.mixture.wiki.epochs=2 training.tokens=5", "tokens needs training.order, or the weights"),
    ],
)
def test_a_wrong_mixture_is_refused(home, run, keys, message):
    with pytest.raises(ExposureError, match=message):
        run("report", home / "study", *keys.split())
