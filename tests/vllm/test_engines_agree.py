"""Real vLLM on the CPU, in process, inside Spark and as a server, against transformers."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from helpers import BASE_MODEL, CHAT_MODEL, write_lines, write_shard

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


@pytest.fixture(scope="module")
def store(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    corpus = write_shard(folder / "shard.parquet", ["Paris is the capital of France."])
    keys = [f"corpus.path={corpus}", f"items.path={write_lines(folder / 'facts.jsonl', FACTS)}"]
    return run("count verify ask", folder / "store", *keys, "verify.verifiers=[cues]")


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
        # Two rounds, so that a reused Spark worker has to start a second engine.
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
def vllm_server(name, log):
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
    command += ["--port", str(port), "--dtype", "float32", "--max-model-len", "512", "--enforce-eager"]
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
    assert_same(answers(store, name, "openai"), expected[name])
