"""Real vLLM on the CPU, in process, inside Spark and as a server, against transformers."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from helpers import BASE_MODEL, CHAT_MODEL, write_lines, write_shard
from taught_model import THOUGHT, teach

from exposure.cli import load_settings
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.engines.base import Sampling
from exposure.models.prompts import Prompt

pytestmark = pytest.mark.vllm

CPU_BUILD = {
    "VLLM_NO_USAGE_STATS": "1",
    "DO_NOT_TRACK": "1",
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_CPU_KVCACHE_SPACE": "1",
    "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
}
IN_PROCESS = [
    "model=vllm",
    "model.dtype=float32",
    "model.max_model_len=512",
    "model.options.enforce_eager=true",
]
CONFIDENCES = ["answer.confidences=self_consistency,verbalised,p_true", "answer.samples=2", "answer.max_tokens=10"]
FACTS = [
    {"id": "capital", "subject": "France", "relation": "capital", "object": "Paris"},
    {"id": "author", "subject": "Hamlet", "relation": "author", "object": "William Shakespeare"},
    {"id": "birth", "subject": "Antonín Dvořák", "relation": "place of birth", "object": "Nelahozeves"},
    {"id": "long", "subject": "Peru", "relation": "capital", "object": "Lima", "question": "word " * 9000},
]
CITIES = ("Paris", "Łódź", "New York", "New York City")
PASSAGE = "Passage: " + "The river runs through the old town to the sea. " * 25 + "\n"
STATEMENTS = [
    [f"The capital of France is {city}." for city in CITIES],
    [f"{city} is the capital of France." for city in CITIES],
    [f"{PASSAGE}The capital of France is {city}." for city in CITIES],
    ["word " * 9000, "Short."],
]


@pytest.fixture(scope="module")
def store(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    corpus = write_shard(folder / "shard.parquet", ["Paris is the capital of France."])
    keys = [f"corpus.path={corpus}", f"items.path={write_lines(folder / 'facts.jsonl', FACTS)}"]
    return run("count verify ask", folder / "store", *keys)


def answers(store, name, engine):
    rows = {row["item_id"]: row for row in store.read("answers").to_pylist() if row["model"] == name}
    assert {row["engine"] for row in rows.values()} == {engine}
    return rows


@pytest.fixture(scope="module")
def expected(run, store):
    return {
        name: answers(run("answer", store.location, f"model.name={name}", *CONFIDENCES), name, "transformers")
        for name in (CHAT_MODEL, BASE_MODEL)
    }


def assert_same(found, expected):
    assert (found["long"]["answer"], found["long"]["error"]) == (None, "prompt_too_long")
    for item in ("capital", "author", "birth"):
        assert found[item]["answer"] == expected[item]["answer"] != ""
        assert found[item]["token_logprobs"] == pytest.approx(expected[item]["token_logprobs"], abs=1e-3)
        assert found[item]["stated_confidence"] == expected[item]["stated_confidence"]
        assert len(found[item]["samples"]) == 2 and None not in found[item]["samples"]
        # A server shows only its 20 likeliest tokens, and this base model seldom has True or False among them.
        if found[item]["engine"] == "vllm" or found[item]["model"] == CHAT_MODEL:
            tolerance = 1e-3 if found[item]["engine"] == "vllm" else 0.05
            assert found[item]["p_true"] == pytest.approx(expected[item]["p_true"], abs=tolerance)
    assert any(len(set(found[item]["samples"])) == 2 for item in ("capital", "author", "birth"))


@pytest.mark.parametrize(
    ("name", "overrides", "environment"),
    [
        pytest.param(CHAT_MODEL, [], {"JAVA_HOME": "/nowhere"}, id="chat model with no JVM"),
        # Two commits, so that a second Spark task has to find the engine of the first.
        pytest.param(BASE_MODEL, ["answer.runner=spark", "model.commit_every=3"], {}, id="base model inside Spark"),
    ],
)
def test_in_process(store, expected, name, overrides, environment):
    command = [
        sys.executable,
        "-m",
        "exposure",
        "answer",
        f"store={store.location}",
        *IN_PROCESS,
        *CONFIDENCES,
        f"model.name={name}",
    ]
    result = subprocess.run(
        [*command, *overrides], env=os.environ | CPU_BUILD | environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert ("Spark runs on" in result.stderr) == bool(overrides)
    assert_same(answers(store, name, "vllm"), expected[name])


@contextmanager
def vllm_server(name, log, *flags):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "vllm.entrypoints.openai.api_server",
        "--model",
        name,
        "--host",
        "127.0.0.1",
    ]
    command += ["--port", str(port), "--dtype", "float32", "--max-model-len", "512", "--enforce-eager", *flags]
    environment = os.environ | CPU_BUILD | {"VLLM_API_KEY": "test-key"}
    with (
        log.open("w") as file,
        subprocess.Popen(command, env=environment, stdout=file, stderr=file) as server,
    ):
        try:
            deadline = time.monotonic() + 300
            while "startup complete" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


@pytest.mark.parametrize("name", [CHAT_MODEL, BASE_MODEL])
def test_server(run, store, expected, name, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    with vllm_server(name, tmp_path / "server.log") as url:
        run("answer", store.location, "model=openai", f"model.name={name}", f"model.base_url={url}", *CONFIDENCES)
        with engine_of(name, "model=openai", f"model.base_url={url}") as engine:
            ranked = engine.likelihoods(STATEMENTS)
    assert_same(answers(store, name, "openai"), expected[name])
    assert [each.error for each in ranked] == [None, None, None, "prompt_too_long"]
    for found, statements in zip(ranked[:3], STATEMENTS, strict=False):
        assert found.logprobs == pytest.approx(sums_after_end_of_text(name, statements), abs=0.02)


def sums_after_end_of_text(name, statements):
    """A server does not tell its tokenizer's start token, which for the chat model is another one than this."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(name).float()
    rows = [tokenizer(f"<|endoftext|>{each}", return_tensors="pt").input_ids for each in statements]
    with torch.no_grad():
        return [-float(model(row, labels=row).loss) * (row.shape[1] - 1) for row in rows]


def engine_of(name, *keys):
    settings = load_settings([*keys, f"model.name={name}"]).model
    return open_engine(settings, resolve_revision(settings))


def assert_same_ranking(found, name):
    with engine_of(name, "model=transformers") as engine:
        expected = engine.likelihoods(STATEMENTS)
    assert [each.error for each in found] == [None, None, None, "prompt_too_long"]
    for ours, theirs in zip(found[:3], expected, strict=False):
        assert ours.logprobs == pytest.approx(theirs.logprobs, abs=0.02)


@pytest.fixture
def cpu_build(monkeypatch):
    for name, value in CPU_BUILD.items():
        monkeypatch.setenv(name, value)
    # This build looks into every loaded module as it starts, and fails on the one that links Numba to LLVM.
    monkeypatch.delitem(sys.modules, "llvmlite.binding.ffi", raising=False)


def test_ranking_in_process_with_the_context_fitted_to_the_memory(cpu_build, monkeypatch):
    with engine_of(BASE_MODEL, *IN_PROCESS, "model.max_model_len=-1") as engine:
        stepped, step_logprobs = [], engine._step_logprobs
        monkeypatch.setattr(engine, "_step_logprobs", lambda steps: stepped.append(steps) or step_logprobs(steps))
        ranked = engine.likelihoods(STATEMENTS)
        assert (engine._context_length, len(stepped)) == (1024, 1)
    assert_same_ranking(ranked, BASE_MODEL)


def test_a_server_ignores_the_models_own_decoding(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    asked, own = [Prompt("", "one two three, one two three, one two")] * 8, '{"repetition_penalty": 5, "top_k": 1}'
    with (
        vllm_server(BASE_MODEL, tmp_path / "server.log", "--override-generation-config", own) as url,
        engine_of(BASE_MODEL, "model=openai", f"model.base_url={url}") as engine,
    ):
        greedy, sampled = engine.generate(asked[:1], 6), engine.generate(asked, 6, Sampling(1.5, 1.0, range(8)))
    with engine_of(BASE_MODEL, "model=transformers") as engine:
        assert greedy[0].text == engine.generate(asked[:1], 6)[0].text
    assert len({each.text for each in sampled}) > 1


@pytest.fixture(scope="module")
def thinker(tmp_path_factory):
    return str(teach(tmp_path_factory.mktemp("taught")))


def assert_thinks(engine):
    italy, endless = engine.generate([Prompt(text, text) for text in ("Italy?", "Endless?")], 6)
    assert (italy.text, italy.reasoning, italy.token_ends) == ("Rome", THOUGHT, [1, 2, 3, 4])
    assert (endless.text, endless.error) == (None, "no_answer_after_thinking")
    assert engine.choose([Prompt("Is it?", "Is it?")], "True", "False")[0].share < 0.1


def test_a_thinking_model_in_process(cpu_build, thinker):
    with engine_of(thinker, *IN_PROCESS, "model.thinking_tokens=60") as engine:
        assert_thinks(engine)


def test_a_thinking_model_behind_a_server_that_takes_its_thought_out(thinker, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    with (
        vllm_server(thinker, tmp_path / "server.log", "--reasoning-parser", "deepseek_r1") as url,
        engine_of(thinker, "model=openai", f"model.base_url={url}", "model.thinking_tokens=60") as engine,
    ):
        assert_thinks(engine)
