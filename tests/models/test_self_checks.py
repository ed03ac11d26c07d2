"""The decoding loop and the ONNX export compare themselves with transformers when they start."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest
from helpers import CHAT_MODEL

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.hub import end_tokens_of, load_tokenizer, revision_of
from exposure.models.taggers import onnx_export

pytestmark = pytest.mark.slow

SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


def start(*keys):
    settings = load_settings(["model=transformers", *keys]).model
    with open_engine(settings, resolve_revision(settings)):
        pass


def lose_what_is_cached(forward):
    return lambda self, tokens, mask, cache: forward(self, tokens, mask[:, -tokens.shape[1] :], None)


def lose_the_mask(forward):
    return lambda self, tokens, mask, cache: forward(self, tokens, mask.new_ones(mask.shape), cache)


@pytest.mark.parametrize(
    ("fault", "dtype"),
    [(lose_what_is_cached, "float32"), (lose_what_is_cached, "bfloat16"), (lose_the_mask, "float32")],
)
def test_a_loop_that_drops_an_argument_stops_the_run(monkeypatch, fault, dtype):
    from exposure.models.engines.decoding import Decoder

    monkeypatch.setattr(Decoder, "forward", fault(Decoder.forward))
    with pytest.raises(ExposureError, match=r"disagrees with transformers.*of the probability") as error:
        start(f"model.dtype={dtype}")
    assert all(f"{name} {version(name)}" in str(error.value) for name in ("transformers", "torch"))


@pytest.mark.parametrize("key", ["model.dtype=bfloat16", "model.dtype=float16", "model.batch_size=1"])
def test_rounding_is_no_mismatch(key):
    start(key)


@pytest.mark.parametrize(
    ("kind", "more"),
    [
        pytest.param("mistral", {"sliding_window": 4, "num_key_value_heads": 2}, id="sliding window"),
        pytest.param("bloom", {}, id="no position ids"),
        pytest.param("mamba", {}, id="no attention"),
    ],
)
def test_other_architectures_pass(tmp_path, kind, more):
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    tokenizer = load_tokenizer(CHAT_MODEL, revision_of(CHAT_MODEL))
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), initializer_range=0.3, **SIZES, **more)
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    start(f"model.name={tmp_path}")


def test_end_tokens_are_never_lost_in_silence(tmp_path):
    assert end_tokens_of(str(tmp_path), "") == []
    (tmp_path / "generation_config.json").write_text('{"eos_token_id": [2, 7]}')
    assert end_tokens_of(str(tmp_path), "") == [2, 7]
    (tmp_path / "generation_config.json").write_text('{"eos_token_id": [2,')
    with pytest.raises(ExposureError, match="cannot be loaded"):
        end_tokens_of(str(tmp_path), "")


@pytest.fixture
def taggers(tmp_path, monkeypatch):
    """The folders of two taggers that differ only in their weights."""
    import torch
    from transformers import BertConfig, BertForTokenClassification

    monkeypatch.setenv("EXPOSURE_CACHE", str(tmp_path / "cache"))
    name = load_settings().tagger.name
    tokenizer = load_tokenizer(name, revision_of(name))
    for seed in (0, 1):
        torch.manual_seed(seed)
        model = BertForTokenClassification(BertConfig(vocab_size=len(tokenizer), num_labels=5, **SIZES))
        model.save_pretrained(tmp_path / str(seed))
        tokenizer.save_pretrained(tmp_path / str(seed))
    return str(tmp_path / "0"), str(tmp_path / "1")


@pytest.mark.parametrize("file", [onnx_export.FLOAT, onnx_export.INT8])
def test_a_wrong_export_in_the_cache_stops_the_run(taggers, file):
    is_int8 = file == onnx_export.INT8
    ours, another = (onnx_export.OnnxModel(name, "r", is_int8).folder for name in taggers)
    shutil.copy(another / file, ours / file)
    with pytest.raises(ExposureError, match=f"export of .* disagrees.*onnxruntime {version('onnxruntime')}"):
        onnx_export.OnnxModel(taggers[0], "r", is_int8)


def test_torch_is_needed_only_after_the_libraries_changed(taggers, monkeypatch):
    folder = onnx_export.exported(taggers[0], "r")
    program = (
        f"from exposure.models.taggers.onnx_export import OnnxModel; OnnxModel({json.dumps(taggers[0])}, 'r', True); "
        "import sys; assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)

    # Other weights stand for a library that now computes something else.
    shutil.copy(f"{taggers[1]}/model.safetensors", taggers[0])
    assert onnx_export.OnnxModel(taggers[0], "r", True).folder == folder
    monkeypatch.setattr(onnx_export, "versions_of", lambda *names: "newer")
    with pytest.raises(ExposureError, match="disagrees"):
        onnx_export.OnnxModel(taggers[0], "r", True)
