from collections import Counter

import pytest
from fake_server import serve

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.models.engines import open_engine
from exposure.models.prompts import Prompt

pytestmark = pytest.mark.slow

KEY = "sk-not-a-real-key"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def generate(server, texts, *keys):
    overrides = ["model=openai", "model.name=m", "model.concurrency=3", "model.retries=2", *keys]
    with open_engine(load_settings([*overrides, f"model.base_url={server.url}"]).model, "") as engine:
        return engine.generate([Prompt(text, text) for text in texts], 8)


def test_order_is_kept_and_concurrency_is_bounded():
    texts = [f"question {number}" for number in range(30)]
    with serve(lambda prompt, key: (200, prompt.upper())) as server:
        found = generate(server, texts)
    assert [(each.text, each.token_logprobs) for each in found] == [(text.upper(), [-0.25]) for text in texts]
    assert 1 < server.most_active <= 3


def test_passing_failures_are_retried():
    statuses = iter([200, 429, 503, 200])
    with serve(lambda prompt, key: (next(statuses), "fine")) as server:
        assert generate(server, ["a"])[0].text == "fine"


def test_a_bad_prompt_costs_only_itself_and_never_shows_the_key():
    def reply(prompt, key):
        return {"long": (400, "maximum context length is 8"), "odd": (400, f"no: {key}")}.get(prompt, (200, "fine"))

    with serve(reply) as server:
        long, odd, good = generate(server, ["long", "odd", "good"])
    assert (long.text, long.error, good.text) == (None, "prompt_too_long", "fine")
    assert "Bearer ***" in odd.error


def test_a_wrong_key_is_named_but_not_shown():
    with serve(lambda prompt, key: (401, f"bad {key}")) as server, pytest.raises(ExposureError) as error:
        generate(server, ["a"])
    assert "refused the key in OPENAI_API_KEY" in str(error.value) and KEY not in str(error.value)


def test_a_server_that_is_gone_is_not_tried_for_every_prompt():
    with serve(lambda prompt, key: (500, "down") if prompt == "a" else (200, "fine")) as server:
        found = generate(server, ["a"] * 100)
    assert Counter(each.error for each in found) == {"server_unavailable": 100}
    assert len(server.prompts) < 30


@pytest.mark.parametrize(("logprobs", "words"), [("refused", "refuses log-prob"), ("left out", "gives no log-prob")])
def test_missing_log_probabilities_are_reported_once(capsys, logprobs, words):
    with serve(lambda prompt, key: (200, "fine")) as server:
        server.logprobs = logprobs
        found = generate(server, ["a", "b"]) + generate(server, ["c"])
    assert [(each.text, each.token_logprobs) for each in found] == [("fine", None)] * 3
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("warning: ") and words in line


def test_options_reach_the_server_and_those_that_clash_are_reported(capsys):
    keys = ["model.options.extra_headers.X-Team=blue", "model.options.top_k=5", "model.options.max_tokens=3"]
    with serve(lambda prompt, key: (200, "fine")) as server:
        generate(server, ["a"], *keys)
    body, headers = server.last_request
    assert (headers["X-Team"], body["top_k"], body["max_tokens"]) == ("blue", 5, 3) and "extra_headers" not in body
    (line,) = capsys.readouterr().err.splitlines()
    assert "options.max_tokens replaces" in line
