"""Servers that speak OpenAI's API in their own ways: hosted models, thinking models and llama.cpp."""

from contextlib import contextmanager

import pytest
from fake_server import RawHandler, serve

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.models.engines import open_engine
from exposure.models.engines.base import Sampling
from exposure.models.prompts import Prompt

pytestmark = pytest.mark.slow

ASKED = [Prompt("Capital?", "Capital:")]
THOUGHT = ["Let", " me", " see"] * 10


@contextmanager
def engine_for(reply, *keys):
    with serve(reply, handler=RawHandler) as server:
        keys = ["model=openai", "model.name=m", "model.retries=0", f"model.base_url={server.url}", *keys]
        with open_engine(load_settings(keys).model, "") as engine:
            yield engine, server.prompts


def listed(pieces):
    tops = [[{"token": piece, "logprob": -0.1}, {"token": "False", "logprob": -9}] for piece in pieces]
    entries = [{"token": piece, "logprob": -n, "top_logprobs": tops[n]} for n, piece in enumerate(pieces)]
    return {"content": entries}


def chat(message, pieces=(), finish="stop", **more):
    choice = {"message": message, "finish_reason": finish, "logprobs": listed(pieces) if pieces else None}
    return 200, {"choices": [choice], **more}


def thinker(style, answer=("Par", "is")):
    """A model that thinks for 30 tokens, behind a server that shows its thought in this style."""

    def reply(body):
        whole = ["<think>"] * (style != "opened by the template") + [*THOUGHT, "</think>", "\n\n", *answer]
        pieces = whole[: body["max_tokens"]]
        text, finish = "".join(pieces), "stop" if pieces == whole else "length"
        thought, _, content = text.removeprefix("<think>").partition("</think>")
        if style == "hidden":
            usage = {"completion_tokens_details": {"reasoning_tokens": 30}}
            return chat({"content": content}, finish=finish, usage=usage)
        if style == "parts":
            parts = [{"type": "thinking", "thinking": [{"type": "text", "text": thought}]}]
            return chat({"content": [*parts, {"type": "text", "text": content}]}, pieces, finish)
        is_a_field = style.startswith("reasoning")
        return chat({"content": content or None, style: thought} if is_a_field else {"content": text}, pieces, finish)

    return reply


STYLES = ["reasoning", "reasoning_content", "parts", "in the text", "opened by the template", "hidden"]


@pytest.mark.parametrize("style", STYLES)
def test_a_thinking_model_gets_to_its_answer(style):
    with engine_for(thinker(style)) as (engine, requests):
        (found,) = engine.generate(ASKED, 4)
    assert (found.text, found.error, requests[-1]["max_tokens"]) == ("Paris", None, 4100)
    if style != "hidden":
        assert (found.reasoning, found.token_ends, len(found.token_logprobs)) == ("".join(THOUGHT), [3, 5], 2)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("budget", [0, 10])
def test_a_thought_that_never_ends_is_no_answer(style, budget):
    with engine_for(thinker(style), f"model.thinking_tokens={budget}") as (engine, _):
        (found,) = engine.generate(ASKED, 4)
    assert (found.text, found.error) == (None, "no_answer_after_thinking")


@pytest.mark.parametrize("style", ["reasoning", "hidden"])
def test_an_answer_that_the_thought_left_no_room_for_is_no_answer(style):
    with engine_for(thinker(style), "model.thinking_tokens=30") as (engine, _):
        (found,) = engine.generate(ASKED, 4)
    assert (found.text, found.error) == (None, "no_answer_after_thinking")


def test_a_model_that_thinks_only_about_hard_questions():
    def reply(body):
        is_easy = body["messages"][0]["content"] == "Say yes."
        return chat({"content": "Yes"}) if is_easy else thinker("reasoning")(body)

    with engine_for(reply) as (engine, _):
        assert engine.generate(ASKED, 4)[0].text == "Paris"


@pytest.mark.parametrize("refusal", ["maximum context length is 600", "max_tokens cannot exceed max_model_len=600"])
def test_the_budget_shrinks_to_a_short_context(refusal):
    def reply(body):
        return (400, refusal) if body["max_tokens"] > 590 else thinker("reasoning")(body)

    with engine_for(reply) as (engine, _):
        assert engine.generate(ASKED, 4)[0].text == "Paris"


def test_true_or_false_is_read_after_the_thought():
    with engine_for(thinker("reasoning", ["True", "."])) as (engine, _):
        assert engine.choose(ASKED, "True", "False")[0].share > 0.99


@pytest.mark.parametrize("refusal", ["You are not allowed to request logprobs from this model", "Forbidden"])
def test_a_hosted_model_is_sent_only_what_it_takes(capsys, refusal):
    def reply(body):
        if "max_tokens" in body:
            return 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        if body.get("temperature", 1) != 1:
            return 400, "Unsupported value: 'temperature' does not support 0. Only the default (1) is supported."
        return (403, refusal) if "logprobs" in body else chat({"content": "Paris"})

    with engine_for(reply) as (engine, requests):
        del requests[:]
        greedy, sampled = engine.generate(ASKED, 4) + engine.generate(ASKED, 4, Sampling(1.0, 1.0, [7]))
        assert engine.choose(ASKED, "True", "False")[0].share is None
    assert (greedy.text, greedy.token_logprobs, sampled.text) == ("Paris", None, "Paris")
    assert [(each["max_completion_tokens"], each.get("temperature")) for each in requests] == [(4, None), (4, 1)]
    warnings = capsys.readouterr().err
    assert "refuses temperature=0" in warnings and "refuses log-probabilities" in warnings


def test_a_server_is_told_to_decode_as_the_other_engines_do():
    with engine_for(lambda body: chat({"content": "Paris"}), "model.options.min_p=0.1") as (engine, requests):
        engine.generate(ASKED, 4, Sampling(1.0, 1.0, [7]))
    sent = [requests[-1][name] for name in ("top_k", "min_p", "repetition_penalty", "chat_template_kwargs")]
    assert sent == [-1, 0.1, 1, {"enable_thinking": False}]


@pytest.mark.parametrize(
    "refusal", ["Unrecognized request argument supplied: {}", "unknown {}, expected logprobs", "No"]
)
def test_a_host_that_refuses_unknown_fields_loses_none_that_it_knows(refusal):
    def reply(body):
        unknown = sorted(body.keys() - {"model", "messages", "max_tokens", "temperature", "logprobs"})
        return (400, refusal.format(unknown[0])) if unknown else chat({"content": "Paris"}, ["Paris"])

    with engine_for(reply) as (engine, requests):
        del requests[:]
        assert engine.generate(ASKED, 4)[0].token_logprobs == [0] and len(requests) == 1


def test_a_gateway_that_refuses_a_low_limit_gets_16_and_the_reply_is_cut_here():
    def reply(body):
        if body["max_tokens"] < 16:
            return 400, "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16"
        return chat({"content": "True, it is so"}, ["True", ",", " it", " is", " so"])

    with engine_for(reply) as (engine, requests):
        assert engine.generate(ASKED, 3)[0].text == "True, it"
        del requests[:]
        assert engine.choose(ASKED, "True", "False")[0].share > 0.99 and len(requests) == 1


def test_a_key_that_is_forbidden_everything_is_still_a_bad_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    with pytest.raises(ExposureError, match="refused the key"), engine_for(lambda body: (403, "Forbidden")):
        pass


def test_a_filtered_reply_is_a_failure_and_a_refusal_is_an_answer():
    replies = iter(
        [
            chat({"content": "Yes"}),
            chat({"content": None}, finish="content_filter"),
            chat({"content": None, "refusal": "I cannot say."}),
        ]
    )
    with engine_for(lambda body: next(replies)) as (engine, _):
        found = engine.generate(ASKED, 4) + engine.generate(ASKED, 4)
    assert [(each.text, each.error) for each in found] == [(None, "content_filter"), ("I cannot say.", None)]


@pytest.mark.parametrize("server", ["vllm", "llama.cpp"])
def test_a_base_model_that_starts_with_a_line_break(server):
    def reply(body):
        pieces = ["\n"] if "stop" in body else ["\n", "Par", "is", "\n", "Q"]
        logprobs = {"tokens": pieces, "token_logprobs": [-n for n in range(len(pieces))]}
        choice = {"text": "" if "stop" in body else "".join(pieces), "finish_reason": "length"}
        return 200, {"choices": [choice | {"logprobs": logprobs if server == "vllm" else listed(pieces)}]}

    with engine_for(reply, "model.chat=false") as (engine, _):
        (found,) = engine.generate(ASKED, 5)
    assert (found.text, found.token_logprobs, found.token_ends) == ("Paris", [-1, -2], [3, 5])


def test_a_character_in_several_tokens_is_read_from_their_bytes():
    entries = [{"token": "\ufffd", "bytes": list(each), "logprob": -1} for each in (b"\xc5", b"\x81", "ódź".encode())]
    choice = {"message": {"content": "Łódź"}, "finish_reason": "stop", "logprobs": {"content": entries}}
    with engine_for(lambda body: (200, {"choices": [choice]})) as (engine, _):
        assert engine.generate(ASKED, 4)[0].token_ends == [1, 1, 4]


def echoing(start, written):
    """A server whose tokens are words. Each has a log-probability of minus its length."""

    def reply(body):
        words = start + body["prompt"].replace("\n", "\n ").split(" ")
        pieces = [each if each.isascii() else "\ufffd" for each in words + written]
        logprobs = {"tokens": pieces, "token_logprobs": [None, *(-len(each) for each in (words + written)[1:])]}
        choice = {"text": body["prompt"], "finish_reason": "stop", "logprobs": logprobs}
        return 200, {"choices": [choice], "usage": {"prompt_tokens": len(words)}}

    return reply


@pytest.mark.parametrize("start", [["<s>"], []])
@pytest.mark.parametrize("written", [["and"], ["</s>"], []])
def test_ranking_counts_every_token_of_a_statement_and_no_other(start, written):
    with engine_for(echoing(start, written), "model.chat=false") as (engine, _):
        (found,) = engine.likelihoods([["Łódź is big", "Ulm is small"]])
    assert found.logprobs == [-9, -10]


@pytest.mark.parametrize("refuses", [True, False])
def test_a_server_that_does_not_echo_cannot_rank(refuses):
    def reply(body):
        choice = {"text": " river", "finish_reason": "length", "logprobs": listed([" river"])}
        if refuses and "echo" in body:
            return 400, "echo is not supported"
        return 200, {"choices": [choice], "usage": {"prompt_tokens": 7}}

    with engine_for(reply, "model.chat=false") as (engine, _), pytest.raises(ExposureError, match="ranking needs"):
        engine.likelihoods([["A.", "B."]])
