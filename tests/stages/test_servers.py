"""What a server gets wrong costs only its own prompts, and one model's work never stands for another's."""

import random
import re
import shutil
from contextlib import contextmanager

import pytest
from fake_server import RawHandler, serve
from helpers import mark_as_format_2, write_lines

from exposure.errors import ExposureError
from exposure.stages.answer.examiner import Examiner
from exposure.store.tables import Store

pytestmark = pytest.mark.slow

NAMES = [f"{first} {last}" for first in ("Ann", "Bo", "Cy", "Di", "Ed") for last in ("Berg", "Lind", "Roth", "Wolf")]


def said(text, finish="stop", logprob=-0.25):
    logprobs = {"content": [{"token": text, "logprob": logprob}]} if text else None
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish, "logprobs": logprobs}]}


def knows(prompt):
    return said("Yes" if "Yes or No" in prompt else "Ulm")


@contextmanager
def model_server(model=knows):
    with serve(lambda body: server.model(body["messages"][0]["content"]), handler=RawHandler) as server:
        server.model = model
        yield server


def served(server, group="model"):
    return [f"{group}=openai", f"{group}.name=m", f"{group}.base_url={server.url}", f"{group}.retries=0"]


def asked(server):
    """The subjects that the server has been asked about since the last call."""
    prompts, server.prompts = [body["messages"][0]["content"] for body in server.prompts], []
    return sorted(found[0] for prompt in prompts if (found := re.search("|".join(NAMES), prompt)))


def answers(store, column="answer"):
    return {(row["model"], row["item_id"]): row[column] for row in store.read("answers").to_pylist()}


@pytest.fixture(scope="module")
def original(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    facts = {name: {"sub": name, "rel": "P19", "obj": "Ulm", "relation_support": 1} for name in NAMES}
    items = write_lines(folder / "exposureQA.json", [{"c4": facts}])
    return run("count verify ask", folder / "store", f"items.path={items}")


@pytest.fixture
def store(original, tmp_path):
    return Store(str(shutil.copytree(original.folder, tmp_path / "store")))


FAULTS = {
    "Ann Berg": (said("Bo", "error"), "generation_failed: error"),
    "Ann Lind": (said("", "abort"), "generation_failed: abort"),
    "Ann Roth": (said("Bo", "content_filter"), "content_filter"),
    "Ann Wolf": (said(None), "no_content"),
    "Bo Berg": ((200, b'{"choices": [{"message": {"content": "Ul'), "unreadable_reply"),
    "Bo Lind": ((200, {"error": {"message": "upstream"}}), "generation_failed"),
    "Bo Roth": ((403, "your input was flagged in this context"), "rejected"),
    "Bo Wolf": (said(7), "unreadable_reply"),
}
ODD = {"Cy Berg": said("Ulm \ud83d"), "Cy Lind": said("Ulm", logprob=None)}


def faulty(prompt):
    replies = {name: reply for name, (reply, _) in FAULTS.items()} | ODD
    return next((reply for name, reply in replies.items() if name in prompt), knows(prompt))


def test_failures_are_no_wrong_answers_and_only_they_are_asked_again(run, store, capsys):
    with model_server(faulty) as server:
        run("answer score", store.location, *served(server))
        errors = {name: error for (_, name), error in answers(store, "error").items() if error}
        assert errors.keys() == FAULTS.keys() and all(errors[name].startswith(FAULTS[name][1]) for name in errors)
        assert "m has 12 of 12 answers right" in capsys.readouterr().err
        assert (answers(store)["m", "Cy Berg"], answers(store, "token_logprobs")["m", "Cy Lind"]) == (
            "Ulm \ufffd",
            None,
        )
        server.model, server.prompts = knows, []
        run("answer score", store.location, *served(server))
        assert asked(server) == sorted(FAULTS) and "m has 20 of 20 answers right" in capsys.readouterr().err
        run("answer", store.location, *served(server))
        assert not server.prompts and "up to date" in capsys.readouterr().err


def test_a_failed_confidence_keeps_its_answer_and_is_asked_again(run, store):
    with model_server(lambda prompt: said(None) if "Di Roth" in prompt and "100" in prompt else said("50")) as server:
        run("answer", store.location, *served(server), "answer.confidences=verbalised")
        assert (answers(store)["m", "Di Roth"], answers(store, "error")["m", "Di Roth"]) == ("50", "no_content")
        server.model, server.prompts = knows, []
        run("answer", store.location, *served(server), "answer.confidences=verbalised")
        assert asked(server) == ["Di Roth"] * 2


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "credit balance is too low"),
        (401, "key in OPENAI_API_KEY"),
        (403, "key in OPENAI_API_KEY"),
        (402, "credit"),
    ],
)
def test_an_account_that_fails_stops_the_run_with_its_cause(run, store, status, words):
    def runs_out(prompt):
        return knows(prompt) if len(server.prompts) <= 6 else (status, "Your credit balance is too low")

    with model_server(runs_out) as server:
        with pytest.raises(ExposureError, match=words):
            run("answer", store.location, *served(server), "model.concurrency=1")
        answered = {name for (_, name), text in answers(store).items() if text}
        assert len(answered) == 5 and len(asked(server)) < 10
        server.model = knows
        run("answer", store.location, *served(server))
        assert asked(server) == sorted(set(NAMES) - answered)


def test_answers_before_a_fatal_error_are_committed(run, store, monkeypatch):
    real, calls = Examiner.examine, iter([1, 1, 0])
    monkeypatch.setattr("exposure.models.engines.openai_engine.OpenAIEngine.step", 4)
    monkeypatch.setattr(Examiner, "examine", lambda *arguments: 1 / next(calls) and real(*arguments))
    with model_server() as server, pytest.raises(ZeroDivisionError):
        run("answer", store.location, *served(server))
    assert store.count("answers") == 8


def test_the_judge_is_asked_again_for_its_failures_also_those_that_were_stored(run, store):
    with model_server() as server:
        run("answer", store.location, *served(server))
        judge = ["score.judge=llm", *served(server, "score.model")]
        server.model = lambda prompt: said(None) if "Ed Wolf" in prompt else knows(prompt)
        run("score", store.location, *judge)
        assert store.read("scores")["reason"].drop_null().to_pylist() == ["judge: no_content"]
        # Released code stored such failures, and nulls among the log-probabilities.
        failed, odd, *others = store.read("replies").to_pylist()
        failed |= {"text": None, "error": "rejected: credit balance is too low"}
        store.replace("replies", [failed, odd | {"token_logprobs": [None]}, *others])
        store.replace("answers", [row | {"token_logprobs": [None]} for row in store.read("answers").to_pylist()])
        server.model, server.prompts = knows, []
        run("score", store.location, *judge)
        assert len(asked(server)) == 2 and store.read("scores")["judge"].to_pylist() == [1] * 20


def sampler(*texts):
    chance = random.Random(0)
    return lambda prompt: said(chance.choice(texts))


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        (knows, lambda prompt: said("Ulm", logprob=-0.26), True),
        (knows, lambda prompt: said("Ulm", logprob=-0.5), False),
        (knows, lambda prompt: said("Bonn" if "Berg" in prompt else "Ulm"), False),
        (sampler("Ulm", "In Ulm", "Ulm."), sampler("Ulm.", "Ulm", "In Ulm"), True),
        (sampler("Ulm", "In Ulm", "Ulm."), sampler("Bonn", "In Bonn", "Bonn."), False),
    ],
    ids=["rounding", "other probabilities", "some other answers", "sampling", "another sampler"],
)
def test_a_second_server_gets_the_stored_answers_only_if_it_has_their_model(run, store, first, second, is_same):
    with model_server(first) as one, model_server(second) as other:
        before = answers(run("answer", store.location, *served(one)))
        run("answer", store.location, *served(other))
        assert asked(other) and before.items() <= answers(store).items()
        assert {model for model, _ in answers(store)} == ({"m"} if is_same else {"m", "m@server-2"})
        run("answer", store.location, *served(other))
        assert not asked(other) and store.count("answers") == (20 if is_same else 40)


def test_the_same_model_under_another_host_name_keeps_its_answers(run, store):
    with model_server() as server:
        before = answers(run("answer", store.location, *served(server)), "unit")
        server.url, server.prompts = server.url.replace("127.0.0.1", "localhost"), []
        assert answers(run("answer", store.location, *served(server)), "unit") == before and len(asked(server)) == 16


def test_a_store_from_before_the_notes_knows_its_address_from_its_choices(run, store):
    with model_server() as one, model_server(lambda prompt: said("Bonn")) as other:
        run("answer", store.location, *served(one), "model.label=mine")
        store.delete("choices", "key LIKE 'servers of%'")
        mark_as_format_2(store)
        run("answer", store.location, *served(other), "model.label=mine")
        assert set(answers(store).values()) == {"Bonn"}
        one.prompts = []
        run("answer", store.location, *served(one), "model.label=mine")
        assert set(answers(store).values()) == {"Ulm"} and not asked(one)


def test_other_weights_behind_the_same_address_show_in_the_servers_list(run, store):
    with model_server() as server:
        server.models = [{"id": "m", "root": "/runs/step-1"}]
        run("answer", store.location, *served(server))
        server.models, server.model = [{"id": "m", "root": "/runs/step-2"}], lambda prompt: said("Bonn")
        run("answer", store.location, *served(server))
    assert {(model, text) for (model, _), text in answers(store).items()} == {("m", "Ulm"), ("m@server-2", "Bonn")}


def test_a_second_server_that_fails_is_not_given_the_stored_answers(run, store):
    with model_server() as one, model_server(lambda prompt: (503, "loading")) as other:
        run("answer", store.location, *served(one))
        with pytest.raises(ExposureError, match="cannot be compared"):
            run("answer", store.location, *served(other))


def test_a_second_judge_gives_its_own_verdicts(run, store):
    with model_server() as one, model_server(lambda prompt: said("No")) as other:
        run("answer score", store.location, *served(one), "score.judge=llm", *served(one, "score.model"))
        run("score", store.location, "score.judge=llm", *served(other, "score.model"))
    assert store.read("scores")["judge"].to_pylist() == [0] * 20


@pytest.mark.parametrize(("root", "form"), [("Qwen/Qwen2.5-7B", "base"), ("Qwen/Qwen2.5-7B-Instruct", "chat")])
def test_a_served_base_model_gets_plain_prompts_whatever_it_is_called(run, store, capsys, root, form):
    def reply(body):
        return said("chat") if "messages" in body else (200, {"choices": [{"text": "base", "finish_reason": "stop"}]})

    with serve(reply, handler=RawHandler) as server:
        server.models = [{"id": "m", "root": root}]
        assert set(answers(run("answer", store.location, *served(server))).values()) == {form}
    assert f"m is prompted as a {form} model" in capsys.readouterr().err
