"""A run says which models it will use, and refuses a server's unknown model with a way to go on."""

import json
import shlex

import pytest
from fake_gpus import CARD, install_gpus
from fake_server import Handler, serve
from helpers import assert_one_clear_line, write_lines

from exposure import cli
from exposure.stages import PIPELINE
from exposure.stages.needs import needs_of
from exposure.store.choices import keep_command, last_model
from exposure.store.tables import Store

pytestmark = pytest.mark.slow


def needs(*keys):
    return [str(each) for each in needs_of(cli.load_settings(keys), list(PIPELINE), True, True)]


def test_with_a_gpu_only_the_model_under_study_is_an_llm(tmp_path, monkeypatch):
    install_gpus(tmp_path, monkeypatch, CARD)
    assert needs() == [
        "extract loads the tagger (dslim/distilbert-NER) and the relation model (masked)",
        "verify loads the reader model (answers) and the relation model (shipped)",
        "answer loads Qwen/Qwen3-8B (model=vllm)",
        "score loads the answer model",
    ]


def test_a_server_starts_no_local_engine_unless_asked(tmp_path, monkeypatch):
    install_gpus(tmp_path, monkeypatch, CARD)
    keys = [f"store={tmp_path / 'store'}", "model=openai", "model.name=m", "model.base_url=http://127.0.0.1:1/v1"]
    assert needs(*keys)[1:] == [
        "verify loads the reader model (answers) and the relation model (shipped)",
        "answer asks m at http://127.0.0.1:1/v1",
        "score loads the answer model",
    ]
    assert needs(*keys, "score.judge=llm")[-1] == "score loads the answer model and Qwen/Qwen3-8B (score.model=vllm)"
    keep_command(Store(str(tmp_path / "store")), "answer", cli.load_settings(keys), ["model"])
    assert needs(keys[0]) == needs(*keys)


class Listing(Handler):
    def do_POST(self):
        if self.path.endswith("/chat/completions"):
            return super().do_POST()
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_error(404)

    def do_GET(self):
        data = json.dumps({"data": [{"id": name} for name in self.server.names]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Lists two models, and also answers to an alias that it does not list."""
    monkeypatch.chdir(tmp_path)
    fact = {"sub": "Ann Berg", "rel": "P19", "obj": "Ulm", "relation_support": 3}
    write_lines(tmp_path / "exposureQA.json", [{"c4": {"1": fact}}])

    def reply(prompt, key):
        return (200, "Ulm") if server.last_request[0]["model"] in ("llama-3", "alias") else (404, "not found")

    with serve(reply) as server:
        server.RequestHandlerClass, server.names = Listing, ["embedder", "llama-3"]
        server.run = ["run", "items.path=exposureQA.json", "model=openai", f"model.base_url={server.url}"]
        yield server


def error_of(*arguments):
    with pytest.raises(SystemExit) as stopped:
        cli.main(arguments)
    return stopped.value.code


def test_a_mistyped_name_is_refused_before_any_work(server):
    assert_one_clear_line(error_of(*server.run, "model.name=lama-3"), "no model lama-3; it has llama-3, embedder")
    assert last_model(Store("study"), "model") == {} and not Store("study").exists("support")


def test_a_mistyped_name_that_was_kept_comes_with_its_remedy(server, capsys):
    cli.main([*server.run, "model.name=alias"])
    assert capsys.readouterr().err.count("models: answer") == 1
    error_of("answer", "model=openai", f"model.base_url={server.url}", "model.name=lama-3")
    error = error_of("answer")
    assert_one_clear_line(error, "no model lama-3", "The store keeps that name")
    assert_one_clear_line(error_of("answer", "model.name=./llama-3"), f"add model=openai model.base_url={server.url}")
    cli.main(["answer", *shlex.split(error.rpartition(" as in ")[2])])
    assert f"models: answer asks llama-3 at {server.url}" in capsys.readouterr().err
    assert sorted(Store("study").read("answers")["model"].to_pylist()) == ["alias", "llama-3"]
