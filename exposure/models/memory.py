"""Whether a language model fits the GPUs' memory, judged from the size of its files without downloading them."""

from collections.abc import Sequence
from pathlib import Path

from exposure.errors import ExposureError, first_line
from exposure.models.hardware import Gpu
from exposure.models.hub import INDEX_OF_WEIGHTS, WEIGHTS, json_file
from exposure.settings import GpuModelSettings, LoadedModelSettings

_BYTES_IN_A_NUMBER = {"float32": 4, "bfloat16": 2, "float16": 2}
# Besides the weights, each GPU holds CUDA itself, a batch and the attention cache of a short context.
_WORKING_BYTES = 2 * 10**9
_VLLM_SHARE = 0.92  # vLLM's default for gpu_memory_utilization


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"


def weight_bytes(model: LoadedModelSettings, revision: str) -> float:
    """The size of the weights once they are loaded, in the type of number that `model.dtype` gives them."""
    try:
        config = json_file(model.name, revision, "config.json")
        index = json_file(model.name, revision, INDEX_OF_WEIGHTS)
        stored = index["metadata"]["total_size"] if index else _file_size(model.name, revision, WEIGHTS)
    except (OSError, ValueError, KeyError) as error:
        raise ExposureError(f"the size of the weights of {model.name} cannot be read: {first_line(error)}") from error
    if "quantization_config" in config:
        return stored
    sections = config, config.get("text_config") or {}
    dtype = next((each[key] for each in sections for key in ("dtype", "torch_dtype") if each.get(key)), "float32")
    width = _BYTES_IN_A_NUMBER.get(dtype, 2)
    # With dtype=auto, vLLM halves float32 weights and transformers keeps them.
    by_default = 2 if isinstance(model, GpuModelSettings) else width
    return stored / width * _BYTES_IN_A_NUMBER.get(model.dtype, by_default)


def check_fit(key: str, model: LoadedModelSettings, weights: float, gpus: Sequence[Gpu]) -> str:
    """Says how the model fits these GPUs, or raises if its engine could not start. `key` is that of its settings."""
    wanted = model.tensor_parallel_size if isinstance(model, GpuModelSettings) else 1
    if wanted > len(gpus):
        raise ExposureError(f"{key}.tensor_parallel_size is {wanted}, and this machine has only {len(gpus)}")
    known = [(each.free_bytes, each.total_bytes) for each in gpus[:wanted] if each.total_bytes]
    if len(known) < wanted:
        return f"{gigabytes(weights)} of weights; the driver does not tell the GPU's memory"
    free, total = min((free or 0, total) for free, total in known)
    if isinstance(model, GpuModelSettings):
        return _check_vllm_fit(key, model, weights, free, total)
    needs = f"needs about {gigabytes(weights + _WORKING_BYTES)}, and the GPU has {gigabytes(free)} free"
    if weights + _WORKING_BYTES <= free:
        return needs
    if getattr(model, "device", None) == "cuda":
        raise ExposureError(f"{model.name} {needs}; choose a smaller model, or {key}.dtype=bfloat16")
    return f"{needs}, so it may have to run on the CPU"


def _check_vllm_fit(key: str, model: GpuModelSettings, weights: float, free: int, total: int) -> str:
    options = getattr(model, "options", {})
    share = total * float(options.get("gpu_memory_utilization", _VLLM_SHARE))
    if share > free:
        raise ExposureError(
            f"vLLM takes {gigabytes(share)} of the GPU, and only {gigabytes(free)} are free; "
            f"end what else runs on it, or lower {key}.options.gpu_memory_utilization"
        )
    if {"quantization", "cpu_offload_gb", "pipeline_parallel_size"} & options.keys():
        return f"{gigabytes(weights)} of weights, of which {key}.options decides how much is on a GPU"
    needed = weights / model.tensor_parallel_size + _WORKING_BYTES
    needs = f"needs about {gigabytes(needed)} of the {gigabytes(share)} that vLLM takes on each GPU"
    if needed > share:
        raise ExposureError(
            f"{model.name} {needs}; choose a smaller or quantised {key}.name, or raise {key}.tensor_parallel_size"
        )
    return needs


def _file_size(name: str, revision: str, file: str) -> int:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    path = str(Path(name, file)) if Path(name).is_dir() else try_to_load_from_cache(name, file, revision=revision)
    if isinstance(path, str):
        return Path(path).stat().st_size
    return get_hf_file_metadata(hf_hub_url(name, file, revision=revision)).size or 0
