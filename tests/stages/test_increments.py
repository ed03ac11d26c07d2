"""Added items, removed shards and untidy corpora on real Spark: each must equal a run from scratch."""

import json
import random

import pyarrow as pa
import pytest
from helpers import tables_of, write_lines, write_shard

from exposure.errors import ExposureError
from exposure.store.scans import total_tally

pytestmark = pytest.mark.slow

PERU = {"id": "peru", "subject": "Peru", "relation": "capital", "object": "Lima"}
ADA = {"id": "ada", "subject": "Ada Lovelace", "relation": "P19", "object": "London"}
MARS = {"id": "mars", "question": "How many moons does Mars have?", "answers": ["two"]}
BOTH = "Lima is the capital of Peru. Ada Lovelace was born in London."
COMPARED = ["counts", "candidates", "evidence", "support", "rivals"]


def run_on(run, folder, store, items, stages="count verify", *more):
    keys = [f"corpus.path={folder / 'corpus'}", f"items.path={write_lines(folder / 'items.jsonl', items)}"]
    keys += ["count.candidates=4", "count.best=2", "verify.questions=match"]
    return run(stages, folder / store, *keys, *more)


def test_added_items_and_shards_leave_old_rows_alone_and_a_removed_shard_gives_back_its_sample(run, tmp_path):
    corpus = tmp_path / "corpus"
    write_shard(corpus / "0.parquet", [f"Lima, Peru {row}" for row in range(3000)])
    write_shard(corpus / "1.parquet", [BOTH, BOTH, "London", *(f"Peru has Lima {row}" for row in range(9))])
    store = run_on(run, tmp_path, "store", [PERU])
    files, verdicts = set(store.open("counts").file_uris()), store.read("verdicts").to_pylist()

    write_shard(corpus / "2.parquet", [BOTH, "Ada Lovelace"])
    run_on(run, tmp_path, "store", [PERU, ADA], "count")
    assert files < set(store.open("counts").file_uris())
    passes = store.read("units")["shard"].to_pylist()
    assert sorted(passes) == ["0", "0", "1", "1", "2"] and total_tally(store, "count", "012")["documents"] == 3014
    run_on(run, tmp_path, "store", [PERU, ADA], "verify")
    support = {row["item_id"]: row for row in store.read("support").to_pylist()}
    columns = ["lexical_so", "distinct_lexical_so", "subject_frequency", "object_frequency"]
    assert [[support[item][name] for name in columns] for item in ("peru", "ada")] == [
        [3012, 3010, 3012, 3012],
        [3, 1, 4, 4],
    ]
    assert store.count("verdicts") <= len(verdicts) + 2

    (corpus / "0.parquet").unlink()
    run_on(run, tmp_path, "store", [PERU, ADA])
    assert tables_of(store, COMPARED) == tables_of(run_on(run, tmp_path, "scratch", [PERU, ADA]), COMPARED)


def test_a_question_gets_back_the_passages_that_a_removed_shard_had_beaten(run, tmp_path):
    write_shard(tmp_path / "corpus" / "0.parquet", ["Mars has two moons.", "Mars has two moons!"])
    write_shard(tmp_path / "corpus" / "1.parquet", [f"Mars has {'very ' * row}small moons, two." for row in range(30)])
    run_on(run, tmp_path, "store", [MARS], "count")
    (tmp_path / "corpus" / "0.parquet").unlink()
    store = run_on(run, tmp_path, "store", [MARS], "count")
    assert sorted(store.read("candidates", ["doc_id"], "is_best")["doc_id"].to_pylist()) == ["1_0", "1_1"]


def test_many_small_files_make_one_commit_and_a_cut_archive_stops_the_run_first(run, tmp_path):
    for number in range(300):
        write_shard(tmp_path / "corpus" / f"{number:03}.parquet", ["Lima, Peru"])
    lines = "".join(json.dumps({"text": f"Lima, Peru {random.Random(row).random()}"}) + "\n" for row in range(200_000))
    (tmp_path / "corpus" / "last.json.gz").write_bytes(pa.compress(lines.encode(), "gzip", asbytes=True)[:-99])
    with pytest.raises(ExposureError, match=r"^\S*last\.json\.gz cannot be unpacked.*skip_damaged"):
        run_on(run, tmp_path, "store", [PERU], "count")
    assert run("", tmp_path / "store").count("counts") == 0
    store = run_on(run, tmp_path, "store", [PERU], "count", "corpus.skip_damaged=true")
    assert sum(store.read("counts")["lexical_so"].to_pylist()) == 300
    assert total_tally(store, "count", ["last"])["skipped_files"] == 1
    assert [each["operation"] for each in store.open("units").history()].count("WRITE") == 1


def test_a_sentence_on_every_page_is_counted_on_every_page(run, tmp_path):
    write_shard(
        tmp_path / "corpus" / "0.parquet", [f"Page {row}.\nParis is the capital of France." for row in range(900)]
    )
    store = run("extract", tmp_path / "store", f"corpus.path={tmp_path / 'corpus'}", "tagger=fast")
    assert store.read("facts", ["documents", "mentions"]).to_pylist() == [{"documents": 900, "mentions": 900}]
