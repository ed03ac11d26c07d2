"""What is decided from the GPUs' memory. The driver is a stand-in, and the models are only their descriptions."""

import json
import os
import sys
from types import SimpleNamespace

import pytest
from fake_gpus import CARD, install_gpus

from exposure.cli import load_settings
from exposure.commands import doctor
from exposure.errors import ExposureError
from exposure.models import hardware
from exposure.models.engines.vllm_engine import VllmEngine
from exposure.models.hardware import check_fit, describe_gpus, visible_gpus, weight_bytes

QWEN_8B, QWEN_14B = 16.4e9, 29.6e9


def model_folder(folder, size, **config):
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps({"torch_dtype": "bfloat16"} | config))
    (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {"total_size": size}}))
    return folder


def test_gpus_are_those_that_cuda_would_see(tmp_path, monkeypatch):
    install_gpus(tmp_path, monkeypatch, (1024, 512), ("[N/A]", "[N/A]"), (2048, 1))
    assert visible_gpus() == ["0", "1", "2"]
    assert [(each.total_bytes, each.free_bytes) for each in describe_gpus()[:2]] == [(2**30, 2**29), (None, None)]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,GPU-0a,MIG-7")
    assert [each.total_bytes for each in describe_gpus()] == [2**31, 2**30, None]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    assert describe_gpus() == []


@pytest.mark.parametrize(
    ("keys", "config", "size"),
    [
        ("model=vllm", {}, 100),
        ("model=vllm", {"torch_dtype": "float32"}, 50),
        ("model=transformers", {}, 200),
        ("model=transformers model.dtype=auto", {}, 100),
        ("model=transformers", {"quantization_config": {}}, 100),
    ],
)
def test_weights_take_the_room_of_their_loaded_type(tmp_path, keys, config, size):
    folder = model_folder(tmp_path / "model", 100, **config)
    assert weight_bytes(load_settings([*keys.split(), f"model.name={folder}"]).model, "") == size


@pytest.mark.parametrize(
    ("cards", "weights", "keys", "refusal"),
    [
        ([CARD], QWEN_8B, "", None),
        ([CARD], QWEN_14B, "", "needs about 31.6 GB of the 22.2 GB.*smaller or quantised"),
        ([CARD, CARD], QWEN_14B, "model.tensor_parallel_size=2", None),
        ([CARD], QWEN_8B, "model.tensor_parallel_size=2", "has only 1"),
        ([(23028, 9000)], QWEN_8B, "", "only 9.4 GB are free"),
        ([CARD], QWEN_8B, "model.options.gpu_memory_utilization=0.5", "needs about 18.4 GB of the 12.1 GB"),
        ([("[N/A]", "[N/A]")], QWEN_14B, "", None),
    ],
)
def test_vllm_fits_or_is_told_why_not(tmp_path, monkeypatch, cards, weights, keys, refusal):
    install_gpus(tmp_path, monkeypatch, *cards)
    arguments = "model", load_settings(keys.split()).model, weights, describe_gpus()
    if refusal:
        with pytest.raises(ExposureError, match=refusal):
            check_fit(*arguments)
    else:
        assert " GB " in check_fit(*arguments)


def test_doctor_compares_each_model_with_the_gpu(tmp_path, monkeypatch, capsys):
    install_gpus(tmp_path, monkeypatch, CARD)
    monkeypatch.setattr(VllmEngine, "require_installed", lambda: None)
    monkeypatch.setattr(doctor, "jars_for", lambda *arguments: [])
    small, large = model_folder(tmp_path / "small", QWEN_8B), model_folder(tmp_path / "large", QWEN_14B)
    keys = [f"store={tmp_path / 'store'}", "tagger=fast", f"model.name={small}", f"verify.model.name={small}"]
    keys += ["verify.verifiers=llm", "score.judge=llm"]
    with pytest.raises(ExposureError, match=r"fail on: (Java, )?score\.model$"):
        doctor.check_machine(load_settings([*keys, f"score.model.name={large}"]))
    lines = {line[8:].partition(":")[0]: line for line in capsys.readouterr().out.splitlines()}
    assert all("needs about 18.4 GB of the 22.2 GB" in lines[key] for key in ("model", "verify.model"))
    assert "score.model.name" in lines["score.model"] and "RTX (23.8 GB of 24.1 GB free)" in lines["GPUs"]


def test_workers_share_the_gpus_as_far_as_they_have_room(tmp_path, monkeypatch):
    install_gpus(tmp_path, monkeypatch, (23028, 5000), (23028, 2500), (23028, 100))
    cuda = SimpleNamespace(
        is_available=lambda: True,
        device_count=lambda: 3,
        get_device_properties=lambda index: SimpleNamespace(uuid=f"{index}abc", total_memory=23028 * 2**20),
    )
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(cuda=cuda))
    monkeypatch.setenv("EXPOSURE_CACHE", str(tmp_path))
    monkeypatch.setattr(hardware, "_held", [])
    others = [os.getpid() + number for number in range(1, 5)]
    assert [hardware._claim(process) for process in others] == ["cuda:0", "cuda:1", "cuda:0", "cpu"]
