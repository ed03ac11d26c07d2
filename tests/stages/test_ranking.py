"""A real base model ranks options, from the items file to the report. A small server stands in for a chat model."""

import json
from pathlib import Path

import pytest
from fake_server import RawHandler, serve
from helpers import BASE_MODEL, write_lines, write_shard

from exposure.errors import ExposureError

pytestmark = pytest.mark.slow

CITIES = ["London", "Paris", "Rome", "Tokyo"]
TEMPLATES = ["The capital of [X] is [Y].", "[Y] is the capital of [X]."]
# The last of these is false, so that one choice is wrong.
CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Italy": "Rome", "England": "Tokyo"}
FACTS = [
    {"id": land, "subject": land, "relation": "capital", "object": city, "options": CITIES, "templates": TEMPLATES}
    for land, city in CAPITALS.items()
] + [{"id": "alone", "subject": "bees", "relation": "feed on", "object": "nectar"}]
RANKED = ["answer.protocols=ranking", f"model.name={BASE_MODEL}"]


@pytest.fixture(scope="module")
def store(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranking")
    corpus = write_shard(folder / "shard.parquet", ["Paris is the capital of France."])
    keys = [f"corpus.path={corpus}", f"items.path={write_lines(folder / 'facts.jsonl', FACTS)}"]
    return run("run", folder / "store", *keys, *RANKED, "report.min_n=2")


def by_item(store, table):
    return {row["item_id"]: row for row in store.read(table).to_pylist() if row["model"] == BASE_MODEL}


def test_the_likeliest_option_is_stored_scored_and_reported(store):
    answers, scores = by_item(store, "answers"), by_item(store, "scores")
    assert [answers[land]["answer"] for land in CAPITALS] == ["Paris", "Tokyo", "Rome", "London"]
    assert [scores[land]["em"] for land in CAPITALS] == [1, 1, 1, 0]
    right, wrong = answers["France"], answers["England"]
    assert (right["prompt"], right["options"], right["right_rank"]) == ("The capital of France is Paris.", 4, 1)
    assert right["right_probability"] == right["option_probability"] > 0.25
    assert wrong["right_rank"] > 1 and wrong["right_probability"] < wrong["option_probability"]
    assert (answers["alone"]["answer"], answers["alone"]["error"], scores["alone"]["em"]) == (None, "no_options", None)
    (model,) = json.loads((Path(store.location) / "report/summary.json").read_text())["models"]
    assert [model["overall"][key]["value"] for key in ("accuracy", "chance", "commonest_answer")] == [0.75, 0.25, 0.5]


def test_only_the_template_changes_a_ranking(run, store, capsys):
    before = by_item(store, "answers")
    run("answer", store.location, *RANKED, "answer.max_tokens=5", "answer.temperature=1", "answer.runs=2")
    assert by_item(store, "answers") == before and "setting aside" not in capsys.readouterr().err
    run("answer", store.location, *RANKED, "answer.template=2")
    assert by_item(store, "answers")["France"]["prompt"].endswith(" is the capital of France.")
    assert "their options or statements changed" in capsys.readouterr().err
    with pytest.raises(ExposureError, match=r"lower answer\.template"):
        run("answer", store.location, *RANKED, "answer.template=3")
    run("answer", store.location, *RANKED)
    assert by_item(store, "answers") == before and "come back" in capsys.readouterr().err


def chat_only(body):
    if "messages" not in body:
        return 404, "this model has no plain completions"
    return 200, {"choices": [{"message": {"content": "Paris"}, "finish_reason": "stop"}]}


def served(server):
    return "model=openai", "model.name=hosted", f"model.base_url={server.url}"


def test_a_server_that_cannot_rank_is_refused_before_a_question_is_paid_for(run, store):
    with serve(chat_only, handler=RawHandler) as server, pytest.raises(ExposureError, match="ranking needs"):
        run("answer", store.location, *served(server), "answer.protocols=zero_shot,ranking")
    assert "France" not in json.dumps(server.prompts)
    assert "hosted" not in store.read("answers")["model"].to_pylist()


def test_nanoknows_prompts_are_sent_as_published(run, store):
    with serve(chat_only, handler=RawHandler) as server:
        run("answer", store.location, *served(server), "answer.protocols=zero_shot", "answer.prompts=nanoknow")
    sent = [body["messages"][0]["content"] for body in server.prompts]
    assert "Question: What is the capital of France?\n\nAnswer:" in sent
