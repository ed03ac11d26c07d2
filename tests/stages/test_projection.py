"""Questions and facts in one pass on real Spark, with the real reader; then wrong answers in a second pass."""

import json
from pathlib import Path

import pyarrow as pa
import pytest
from fake_server import serve
from helpers import documents_of, write_lines, write_shard

from exposure.language.names import invented_names
from exposure.language.packs import ENGLISH
from exposure.stages.count.projection import Projection
from exposure.stages.count.queries import make_queries

pytestmark = pytest.mark.slow

QUESTIONS = [
    {"id": "moons", "question": "How many moons does Mars have?", "answers": ["two"]},
    {"id": "yes", "question": "Is Phobos a moon of Mars?", "answers": ["yes"]},
    {"id": "never", "question": "Who painted the Bayeux mural?", "answers": ["Odo"]},
]
FACTS = [
    {"id": "peru", "subject": "Peru", "relation": "capital", "object": "Lima"},
    {"id": "chile", "subject": "Chile", "relation": "capital", "object": "Santiago"},
]
BEST, SAMPLE, PER_SHARD = 3, 4, 60


def texts_of(shard):
    far = [
        f"Mars and {'rather ' * (row + shard)}small moons were on the poster. Note {shard}.{row}: we had two lunches."
        for row in range(PER_SHARD - 1)
    ]
    more = [
        "Phobos is a moon of Mars.",
        "From Peru to Santiago.",
        "Cusco is the capital of Peru.",
        invented_names(0)[0],
    ]
    return [f"The planet Mars has two moons{'!' * shard}", *far, *more]


@pytest.fixture(scope="module")
def study(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("projection")
    for shard in range(2):
        texts = texts_of(shard)
        ids = [f"shard_{100 * shard + row}" for row in range(len(texts))]
        if shard == 0:
            write_shard(folder / "corpus" / "s0.parquet", texts, 20, id=ids)
        else:
            write_lines(
                folder / "corpus" / "s1.jsonl",
                [{"id": each, "text": text} for each, text in zip(ids, texts, strict=True)],
            )
    (folder / "corpus" / "s1b.parquet").write_bytes(b"PAR1 and no more")
    write_lines(folder / "questions.jsonl", QUESTIONS)
    write_lines(folder / "facts.jsonl", FACTS)
    keys = [f"corpus.path={folder / 'corpus'}", f"items.path={folder / '*.jsonl'}"]
    keys.insert(1, "corpus.skip_damaged=true")
    # One commit for each shard, so that the second works with what the first has ruled out.
    keys += [f"count.best={BEST}", f"count.candidates={SAMPLE}", "count.commit_mb_per_core=0.000001"]
    return run("count verify ask", folder / "store", *keys, "ask.kinds=template,wrong_object,invented"), keys


def test_the_best_and_the_sample_are_those_of_one_pass_with_no_spark(study):
    queries, _ = make_queries(pa.Table.from_pylist([QUESTIONS[0] | {"item_id": "moons"}]), ENGLISH)
    projection = Projection(queries, 1000, 1000, 0)
    for shard in range(2):
        projection.add(documents_of(texts_of(shard), 100 * shard))
    every = sorted(pa.concat_tables(projection.passages()).to_pylist(), key=lambda row: row["precedence"])
    by_draw = sorted(every[BEST:], key=lambda row: row["draw"])
    bands = [[row for row in by_draw if row["band"] == band][:SAMPLE] for band in {row["band"] for row in every}]
    drawn = sorted((row for band in bands for row in band), key=lambda row: row["precedence"])
    found = study[0].read("candidates", where="item_id = 'moons'").sort_by("rank").to_pylist()
    assert [(row["doc_id"], row["is_best"]) for row in found] == [
        *((row["doc_id"], True) for row in every[:BEST]),
        *((row["doc_id"], False) for row in drawn),
    ]


def test_the_reader_rejects_coincidences(study):
    support = {row["item_id"]: row for row in study[0].read("support").to_pylist()}
    moons = support["moons"]
    assert (moons["lexical_so"], moons["support_uncorrected"], moons["lexical_sro"]) == (2 * PER_SHARD, 2, None)
    assert moons["error_rates"] == "shipped" and 1 <= moons["support"] <= 4
    assert moons["support_low"] <= 2 < moons["support_high"] < 30
    assert [support[name]["support"] for name in ("yes", "never", "peru")] == [None, 0, 0]


def test_adversarial_questions_come_from_the_corpus(study):
    assert study[0].read("rivals").to_pylist() == [{"item_id": "peru", "object": "Santiago", "documents": 2}]
    questions = study[0].read("questions", where="kind = 'wrong_object'")["question"].to_pylist()
    assert questions == ["What is the capital of Peru? Is it Santiago?"]
    (verified,) = study[0].read("stages", where="stage = 'verify'").to_pylist()
    assert json.loads(verified["details"])["absent_names"] == invented_names(0)[1:]


def test_wrong_answers_are_traced_in_the_shards_that_the_model_saw(run, study):
    store, keys = study
    # With the verdicts taken as true, the support in a shard is a whole number.
    run("verify ask", store.location, *keys, "verify.error_rates=none", "ask.kinds=template,wrong_object,invented")
    with serve(lambda prompt, key: (200, "It is Cusco.")) as server:
        run(
            "answer",
            store.location,
            "model=openai",
            "model.name=m",
            f"model.base_url={server.url}",
            "corpus.first_shards=1",
        )
    assert store.read("answers", ["support"], "item_id = 'moons'")["support"].to_pylist() == [1]
    run("score trace report", store.location, keys[0])
    assert {row["item_id"]: (row["claimed"], row["support"]) for row in store.read("traces").to_pylist()} == {
        "peru": ("Cusco", 1),
        "chile": ("Cusco", 0),
    }
    page = Path(store.path("report/index.html")).read_text()
    assert (
        '<mark class="object">Cusco</mark> is the capital' in page and "1 of those shards, 0.0 MB, were damaged" in page
    )
