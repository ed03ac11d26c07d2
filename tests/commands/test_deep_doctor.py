"""`doctor --deep` on one machine. tests/deployment/test_cluster.py has it on several hosts."""

import os
from types import SimpleNamespace

import pytest
from helpers import QUICK_JVM, write_shard

from exposure.cli import load_settings, main
from exposure.cluster.executors import Executor, installation, shortfall
from exposure.commands.doctor_checks import Examination, glimpse
from exposure.store.study import Study

KEYS = ["tagger=fast", "verify.questions=match", "score.judge=rules", "model=transformers"]


@pytest.mark.slow
def test_an_executor_with_another_python_is_named(tmp_path, monkeypatch, capsys):
    keys = [*KEYS, QUICK_JVM, f"store={tmp_path}/study", f"model.name={tmp_path}"]
    # This is the version that the driver announces, and that each worker compares with its own.
    monkeypatch.setattr(Study(load_settings(keys), is_temporary=True).spark.sparkContext, "pythonVer", "3.9")
    with pytest.raises(SystemExit, match=r"would fail on: tasks of \S+$"):
        main(["doctor", "--deep", *keys])
    assert "Python in worker has different version" in capsys.readouterr().out.splitlines()[-1]
    assert not os.listdir(tmp_path / "study")


def test_a_host_with_other_files_at_the_same_paths_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    monkeypatch.setenv("EXPOSURE_CACHE", "/dev/null/cache")
    uri = write_shard(tmp_path / "a.parquet", ["on the driver"]).as_uri()
    models = {"model": load_settings(["model=vllm", f"model.name={tmp_path}/model"]).model}
    examination = Examination(load_settings(KEYS), installation(), models, {uri: glimpse(uri)}, f"{tmp_path}/study/x")
    write_shard(tmp_path / "a.parquet", ["on this host"])
    failed = {each.check: each.text for each in examination.run()[1] if not each.is_ok}
    assert failed.keys() - {"Java"} == {"corpus", "store", "cache", "model", "GPUs"}
    assert "another file here" in failed["corpus"] and "all hosts share" in failed["store"]
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize(
    ("conf", "cores", "problem"),
    [
        ({}, [], "none started"),
        ({"spark.executor.instances": "3"}, [4, 4], "only 2 of 3 started"),
        ({"spark.cores.max": "10", "spark.executor.cores": "4"}, [4], "only 4 of 10 cores started"),
        ({"spark.cores.max": "10", "spark.executor.cores": "4"}, [4, 4], None),
    ],
)
def test_executors_that_never_start_are_missed(conf, cores, problem):
    context = SimpleNamespace(master="yarn", getConf=lambda: conf)
    assert shortfall(context, [Executor("host", "0", each) for each in cores]) == problem
