"""Checkpoints along a training order, on real Spark and Delta. A small server stands in for the model."""

import json
import re
import shutil
from pathlib import Path

import pytest
from fake_server import serve
from helpers import write_lines, write_shard
from taught_model import teach

import exposure
from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.stages.verify import measures_of
from exposure.store.readings import Reading
from exposure.store.study import Study

pytestmark = pytest.mark.slow

CAPITALS = {"Peru": "Lima", "Chile": "Santiago", "Cuba": "Havana", "Kenya": "Nairobi", "!!!": "Oslo"}
FILLER = "Nothing happens here. " * 20


def stating(country, times):
    return [f"{CAPITALS[country]} is the capital of {country}. Note {number}." for number in range(times)]


SHARDS = [
    [*stating("Peru", 3), *stating("Kenya", 400), "We left Havana and saw Cuba."],
    [FILLER + stating("Cuba", 1)[0], *stating("Kenya", 400)],
    [*stating("Chile", 1), *stating("Kenya", 4)],
]


def keys(folder):
    paths = [f"corpus.path={folder / 'corpus'}", f"items.path={folder / 'items.jsonl'}"]
    return [*paths, "count.candidates=8"]


@pytest.fixture(scope="module")
def original(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("order")
    for number, texts in enumerate(SHARDS):
        write_shard(folder / "corpus" / f"{number}.parquet", texts)
    items = [{"id": name, "subject": name, "relation": "capital", "object": city} for name, city in CAPITALS.items()]
    write_lines(folder / "items.jsonl", items)
    (folder / "order.csv").write_text("shard,step\n0,10\n0,20\n1,30\n2,40\n")
    run("count verify ask", folder / "store", *keys(folder))
    return folder


@pytest.fixture
def study(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "copy"))
    return Path.cwd()


def seen_by(model, columns=("seen", "first_seen", "last_seen")):
    rows = Study(load_settings(["store=store"])).store.read("exposures").to_pylist()
    return {row["item_id"]: tuple(row[name] for name in columns) for row in rows if row["model"] == model}


def summary():
    return json.loads(Path("store/report/summary.json").read_text())


def test_checkpoints_get_their_own_exposure_with_no_corpus(run, study):
    shutil.rmtree("corpus")
    with serve(lambda prompt, key: (200, next((c for n, c in CAPITALS.items() if n in prompt), "No"))) as server:
        model = ["model=openai", "model.name=m", f"model.base_url={server.url}"]
        for label, position in {"late": "step=35", "untrained": "reads=0", "early": "reads=3"}.items():
            run("answer", "store", *model, f"model.label={label}", "training.order=order.csv", f"training.{position}")
        run("answer", "store", *model, "model.label=plain")
        early = seen_by("early")
        asked = len(server.prompts)
        run("answer", "store", *model, "model.label=early")
        assert not [prompt for prompt in server.prompts[asked:] if "Question" in prompt]
    assert early == {
        "Peru": (6, 1, 2),
        "Chile": (0, None, None),
        "Cuba": (1, 3, 3),
        "Kenya": (pytest.approx(1200, rel=0.02), 1, 3),
        "!!!": (None, None, None),
    }
    assert seen_by("late", ("seen", "seen_low", "seen_high"))["Chile"] == (0.5, 0, 1)
    assert seen_by("untrained")["Peru"] == (0, None, None) and seen_by("plain")["Peru"] == (3, None, None)

    run("score report", "store", "training.order=null", "report.min_n=1")
    assert seen_by("early") == early
    models = {each["model"]: each for each in summary()["models"]}
    assert [row["n"] for row in models["early"]["strata"]] == [1, 1, 0, 1, 0, 1, 1]
    learnt = {name: (each["training"] or {}).get("learning") for name, each in models.items()}
    assert {name: each and each["since"] for name, each in learnt.items()} == {
        "late": "early",
        "untrained": None,
        "early": "untrained",
        "plain": None,
    }
    notes = " ".join(summary()["notes"])
    assert "stopped inside read 4" in notes and "each document whole" in notes
    assert all(Path(f"store/report/tables/{name}.csv").exists() for name in ("checkpoints", "learning", "recency"))
    results = exposure.open("store").results().set_index(["model", "item_id"])
    assert [tuple(results.loc[name, "Peru"][["support", "stratum"]]) for name in ("early", "late", "plain")] == [
        (6, "6–20"),
        (6, "6–20"),
        (3, "2–5"),
    ]


def test_weights_reach_the_exact_counts_and_a_thinned_shard_is_not_unknown(study):
    def measures(**weights):
        reading = Reading.of_weights({name[1:]: weight for name, weight in weights.items()})
        return {row["item_id"]: row for row in measures_of(Study(load_settings(["store=store"])), reading).to_pylist()}

    cuba = measures(s0=3, s1=2, s2=0.5)["Cuba"]
    assert [cuba[name] for name in ("support", "lexical_so", "lexical_sro", "subject_frequency")] == [2, 5, 2, 5]
    kenya = measures(s2=2)["Kenya"]
    assert kenya["support_low"] < kenya["support"] == pytest.approx(8, rel=0.02) and kenya["support_high"] == 8


def test_answers_made_elsewhere_keep_their_place_in_the_run(run, study):
    write_lines(Path("mine.jsonl"), [{"item_id": "Peru", "answer": "Lima"}, {"item_id": "Cuba", "answer": "Bern"}])
    run("score", "store", "answers.path=mine.jsonl", "training.order=order.csv", "training.reads=2")
    run("score report", "store", "answers.path=mine.jsonl")
    assert seen_by("mine")["Peru"] == (6, 1, 2) and "made elsewhere" in summary()["method"]
    assert exposure.open("store").results().set_index("item_id")["support"].to_dict() == {"Peru": 6, "Cuba": 0}
    run("report", "store", "training.order=order.csv")
    assert summary()["models"][0]["training"]["reads"] == 2
    run("report", "store", "training.order=order.csv", "training.reads=1")
    assert seen_by("mine")["Peru"] == (3, 1, 1)


def test_a_crop_leaves_out_late_statements_but_not_from_a_rewrite(run, study):
    with pytest.raises(ExposureError, match=r"count did not have count\.crop=100"):
        run("verify", "store", "count.crop=100")
    write_lines(Path("mine.jsonl"), [{"item_id": "Peru", "answer": "Lima"}])
    run("count verify score report", "store", *keys(study), "count.crop=100", "answers.path=mine.jsonl")
    assert (seen_by("mine")["Cuba"][0], seen_by("mine")["Peru"][0]) == (0, 3)
    assert summary()["corpus"]["bytes_cropped"] == len(SHARDS[1][0]) - 100
    assert "first 100 characters" in summary()["method"] and "from 1 documents" in " ".join(summary()["notes"])

    from exposure.commands.documents.rewrite import rewrite

    Path("plan.csv").write_text("item_id,copies\nCuba,0\n")
    rewrite(load_settings(["store=store", "rewrite.items=plan.csv", "rewrite.to=changed"]))
    assert "removed" in Path("changed/_rewrite/changes/1.csv").read_text()


@pytest.mark.parametrize(
    ("order", "key", "message"),
    [
        ("shard\n0\n3\n", "training.reads=1", "unknown shard '3'"),
        ("shard\n0\n", "training.reads=2", "only 1 rows"),
        ("name\n0\n", "training.reads=1", "columns shard"),
        ("shard\n2\n", "corpus.first_shards=2", "not counted, such as 2"),
    ],
)
def test_a_wrong_order_stops_a_run_before_a_store_is_made(run, study, order, key, message):
    Path("order.csv").write_text(order)
    with pytest.raises(ExposureError, match=message):
        run("run", "new", *keys(study), "training.order=order.csv", key)
    assert not Path("new").exists()


def test_checkpoints_with_the_same_weights_are_named(run, study, capsys):
    Path("1").mkdir()
    shutil.copytree(teach(Path("1")), "2", copy_function=shutil.copy)
    shutil.copytree("1", "3", copy_function=shutil.copy)
    with open("3/model.safetensors", "r+b") as weights:
        weights.seek(-4, 2)
        weights.write(bytes(4))
    for name in "123":
        keys = [f"model.name=./{name}", f"model.label=c{name}", "answer.max_tokens=2", "model.thinking_tokens=0"]
        run("answer", "store", *keys, "training.order=order.csv", f"training.reads={name}")
        shutil.rmtree(name)
    assert re.findall(r"\w+ has the same weights as \w+", capsys.readouterr().err) == ["c2 has the same weights as c1"]
    run("score report", "store", "report.min_n=1")
    learnt = [(each["training"]["learning"] or {}).get("same_weights_as") for each in summary()["models"]]
    assert learnt == [None, ["c1"], None]
    assert "c1 and c2 have the same weights" in Path("store/report/index.html").read_text()
