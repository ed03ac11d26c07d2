"""A store keeps the models and verifiers that it was made with, on any machine."""

import pytest

from exposure import cli
from exposure.store.choices import keep_command, last_command
from exposure.store.tables import Store

EVERY_CHOICE = ["verify.verifiers", "verify.questions", "score.judge", "model", "verify.model", "score.model"]


@pytest.fixture
def make_on_a_gpu(tmp_path, monkeypatch):
    def make(*keys):
        monkeypatch.setattr(cli, "visible_gpus", lambda: ["0"])
        settings = cli.load_settings([f"store={tmp_path}", "verify.verifiers=llm", "score.judge=llm", *keys])
        keep_command(Store(str(tmp_path)), "run", settings, EVERY_CHOICE)
        monkeypatch.setattr(cli, "visible_gpus", list)
        return settings

    return make


def test_a_gpu_studys_command_means_the_same_on_a_laptop(make_on_a_gpu, tmp_path):
    keys = ["model.name=mine", "model.options.gpu_memory_utilization=0.8", "verify.model.tensor_parallel_size=2"]
    made, again = make_on_a_gpu(*keys), cli.load_settings([f"store={tmp_path}", *keys])
    assert (again.model, again.verify, again.score) == (made.model, made.verify, made.score)
    assert (again.model.engine, again.verify.verifiers, again.score.judge) == ("vllm", ["llm"], "llm")


def test_what_the_user_names_overrules_the_store(make_on_a_gpu, tmp_path):
    make_on_a_gpu("count.window=7", "model.max_model_len=99")
    settings = cli.load_settings([f"store={tmp_path}", "score.judge=rules", "model.name=other"])
    assert (settings.score.judge, settings.model.engine, settings.verify.verifiers) == (
        "rules",
        "transformers",
        ["llm"],
    )
    assert settings.count.window == 1200


def test_a_secret_is_not_stored_with_the_command(make_on_a_gpu, tmp_path):
    make_on_a_gpu("model.options.extra_headers.X-Team-Pass=hunter2", "spark.conf.fs.s3a.secret.key=hunter2")
    assert "hunter2" not in str(Store(str(tmp_path)).read("choices").to_pylist())
    withheld = last_command(Store(str(tmp_path))).withheld
    assert withheld == ["model.options.extra_headers.X-Team-Pass", "spark.conf.fs.s3a.secret.key"]
    with pytest.raises(SystemExit, match="X-Team-Pass may be secret"):
        cli.main(["resume", f"store={tmp_path}"])


def test_a_store_keeps_its_extractors_unless_the_fast_tagger_is_chosen(tmp_path):
    def extractors(*keys):
        return cli.load_settings([f"store={tmp_path}", *keys]).extract.extractors

    assert (extractors(), extractors("tagger=fast")) == (["relation"], ["patterns"])
    settings = cli.load_settings([f"store={tmp_path}", "extract.extractors=patterns,llm"])
    keep_command(Store(str(tmp_path)), "extract", settings, ["extract.extractors"])
    assert (extractors(), extractors("tagger=fast")) == (["patterns", "llm"], ["patterns"])
    assert extractors("tagger=fast", "extract.extractors=relation") == ["relation"]


def test_a_store_keeps_the_runtime_of_its_tagger(tmp_path):
    def runtime(*keys):
        return cli.load_settings([f"store={tmp_path}", *keys]).tagger.runtime

    assert runtime() == "int8"
    keep_command(Store(str(tmp_path)), "extract", cli.load_settings(["tagger.runtime=torch"]), ["tagger.runtime"])
    assert (runtime(), runtime("tagger=fast"), runtime("tagger.runtime=int8")) == ("torch", None, "int8")
