"""No GPU is needed: these check which devices each task would be given."""

from types import SimpleNamespace

import pytest

from exposure.cli import load_settings
from exposure.cluster import gpus
from exposure.errors import ExposureError

MODEL = load_settings(["model=vllm", "model.tensor_parallel_size=2"]).model


def spark(master, **conf):
    values = {f"spark.{name.replace('_', '.')}": value for name, value in conf.items()}
    return SimpleNamespace(sparkContext=SimpleNamespace(master=master), conf=values)


@pytest.fixture(autouse=True)
def five_gpus(monkeypatch):
    monkeypatch.setattr(gpus, "visible_gpus", lambda: list("01234"))
    monkeypatch.setattr(gpus.os, "environ", {})


def test_one_engine_for_each_set_of_gpus():
    assert gpus.engine_count(spark("local[*]"), MODEL) == 2
    cluster = spark("yarn", task_resource_gpu_amount="2", executor_resource_gpu_amount="4", executor_instances="3")
    assert gpus.engine_count(cluster, MODEL) == 6
    with pytest.raises(ExposureError, match=r"spark\.task\.resource\.gpu\.amount=2"):
        gpus.engine_count(spark("yarn"), MODEL)


@pytest.mark.parametrize(
    ("resources", "expected"), [({}, "2,3"), ({"gpu": SimpleNamespace(addresses=["6", "7"])}, "6,7")]
)
def test_a_task_sees_only_its_own_gpus(monkeypatch, resources, expected):
    task = SimpleNamespace(resources=lambda: resources, partitionId=lambda: 1, getLocalProperty=lambda key: None)
    monkeypatch.setattr(gpus.TaskContext, "get", lambda: task)
    gpus.claim_gpus(MODEL)
    assert gpus.os.environ["CUDA_VISIBLE_DEVICES"] == expected
