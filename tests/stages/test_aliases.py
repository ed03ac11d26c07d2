"""A table of names, from the scan to `evidence` and the report, on real Spark."""

import json
from pathlib import Path

import pytest
from helpers import tables_of, write_lines, write_shard

from exposure.cli import load_settings
from exposure.commands.evidence import show_evidence

pytestmark = pytest.mark.slow

AUSTRIA = {"id": "at", "subject": "Austria", "relation": "capital", "object": "Vienna"}
PERU = {"id": "pe", "subject": "Peru", "relation": "capital", "object": "Lima", "object_aliases": ["Ciudad de Lima"]}
UNSEEN = [{"id": f"x{n}", "subject": f"Land{n}", "relation": "capital", "object": f"Town{n}"} for n in range(3)]
NAMES = [{"id": "Q1741", "label": "Vienna", "aliases": ["<b>Wien", "Wien", "Bécs"]}]


def test_what_aliases_add_follows_shards_items_and_set_aside_scans(run, tmp_path, capsys, monkeypatch):
    write_shard(
        tmp_path / "corpus/0.parquet", ["Vienna is the capital of Austria.", "Peru's capital is Ciudad de Lima."]
    )
    write_shard(tmp_path / "corpus/1.parquet", [f"Wien is the capital of Austria. {row}" for row in range(6)])
    said = {"at": "Wien", "pe": "Lima"} | {each["id"]: f"Place{each['id']}" for each in UNSEEN}
    answers = write_lines(tmp_path / "m.jsonl", [{"item_id": name, "answer": text} for name, text in said.items()])

    def run_on(items, stages, *more):
        keys = [f"corpus.path={tmp_path / 'corpus'}", f"items.path={write_lines(tmp_path / 'items.jsonl', items)}"]
        keys += [f"items.aliases={write_lines(tmp_path / 'names.jsonl', NAMES)}"]
        return run(stages, tmp_path / "store", *keys, "report.min_n=2", "strata=[0,1]", *more)

    def reported(*more):
        run("report", store.location, "report.min_n=2", "strata=[0,1]", *more)
        return json.loads(Path(store.path("report/summary.json")).read_text())["aliases"]

    def evidence():
        capsys.readouterr()
        show_evidence(load_settings([f"store={store.location}"]), "Austria")
        return " ".join(capsys.readouterr().out.split())

    run_on([AUSTRIA], "count")
    everything = [AUSTRIA, PERU, *UNSEEN]
    store = run_on(everything, "count")
    rows = tables_of(store, ["alias_counts"])
    assert [tuple(row.values()) for row in rows["alias_counts"]] == [
        ("at", "0", None, None, 1, 0, 0),
        ("at", "1", "object", "Wien", 6, 6, 6),
        ("at", "1", None, None, 6, 6, 6),
        ("pe", "0", "object", "Ciudad de Lima", 1, 0, 0),
        ("pe", "0", None, None, 1, 0, 0),
    ]

    monkeypatch.setattr("exposure.cluster.scan.scan", lambda *_: pytest.fail("a shard was scanned again"))
    run_on([AUSTRIA], "count")
    assert set(store.read("alias_counts")["item_id"].to_pylist()) == {"at"}
    run_on(everything, "count verify score", f"answers.path={answers}")
    assert tables_of(store, ["alias_counts"]) == rows

    shown = evidence()
    assert "Wien object 6 6 6 6 of 6" in shown and "In none of these documents: <b>Wien, Bécs" in shown
    assert "'Wien' dominates: it adds 6 of the 7" in shown
    aliases = reported()
    assert [(row["facts"], row["without_aliases"]) for row in aliases["strata"]] == [(3, 3), (2, 0), (5, 3)]
    assert [(row["alias"], row["added_so"], row["lexical_so"]) for row in aliases["dominant"]] == [("Wien", 6, 7)]
    (warning,) = aliases["warnings"]
    assert "100% of its 3 answers at support 0, and 0% of its 2" in warning
    assert warning in Path(store.path("report/index.html")).read_text() and warning in capsys.readouterr().out
    assert reported("corpus.first_shards=1")["dominant"] == []

    # A scan of format 1 left no rows in this table.
    store.delete("alias_counts", "shard = '0'")
    run_on(everything, "count")
    assert "What each alias adds is not known" in evidence() and "dominates" not in evidence()
    assert (reported()["not_recorded"], reported()["dominant"]) == (2, [])
