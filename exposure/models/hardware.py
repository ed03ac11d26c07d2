"""Finds this machine's GPUs without importing torch, shares them among workers, and tells whether a model fits."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from exposure.caches import cache_folder
from exposure.errors import ExposureError, first_line
from exposure.models.hub import INDEX_OF_WEIGHTS, WEIGHTS, file_size, json_file
from exposure.settings import GpuModelSettings, LoadedModelSettings

_BYTES_IN_A_MIB = 2**20

# A worker needs room for CUDA itself, a tagger, the relation model and a batch.
BYTES_PER_WORKER = 2 * 2**30

# A lock is released when nothing refers to it, and these must last as long as the process.
_held: list[BaseFileLock] = []

_BYTES_IN_A_NUMBER = {"float32": 4, "bfloat16": 2, "float16": 2}
# Besides the weights, each GPU holds CUDA itself, a batch and the attention cache of a short context.
_WORKING_BYTES = 2 * 10**9
_VLLM_SHARE = 0.92  # vLLM's default for gpu_memory_utilization


@dataclass(frozen=True)
class Gpu:
    uuid: str
    name: str
    total_bytes: int | None
    """None where the driver does not tell, as for a GPU that shares the machine's memory."""
    free_bytes: int | None


def visible_gpus() -> list[str]:
    """Device ids in the form that CUDA_VISIBLE_DEVICES takes."""
    return _allowed([index for (index,) in _ask_the_driver("index")])


def describe_gpus() -> list[Gpu]:
    """The visible GPUs, in their order. A slice of a GPU (MIG) has no known memory."""
    rows = _ask_the_driver("index", "uuid", "memory.total", "memory.free", "name")
    gpus = {index: Gpu(uuid, name, _bytes(total), _bytes(free)) for index, uuid, total, free, name in rows}

    def named(device: str) -> Gpu:
        # CUDA takes an index, or the beginning of a UUID.
        found = (gpu for index, gpu in gpus.items() if device == index or gpu.uuid.startswith(device))
        return next(found, Gpu(device, device, None, None))

    return [named(device) for device in _allowed(list(gpus))]


def _ask_the_driver(*fields: str) -> list[list[str]]:
    if shutil.which("nvidia-smi") is None:
        return []
    command = ["nvidia-smi", f"--query-gpu={','.join(fields)}", "--format=csv,noheader,nounits"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    lines = [] if result.returncode else result.stdout.strip().splitlines()
    rows = [[cell.strip() for cell in line.split(",", len(fields) - 1)] for line in lines]
    # The driver prints its warnings among the rows.
    return [row for row in rows if len(row) == len(fields) and row[0].isdigit()]


def _allowed(present: list[str]) -> list[str]:
    allowed = os.environ.get("CUDA_VISIBLE_DEVICES")
    if allowed is None or not present:
        return present
    return [device for device in allowed.replace(",", " ").split() if device != "-1"]


def _bytes(mebibytes: str) -> int | None:
    return int(mebibytes) * _BYTES_IN_A_MIB if mebibytes.isdigit() else None


def worker_device() -> str:
    """A GPU that has room for this process, or else "cpu". The process keeps its place until it ends."""
    return _claim(os.getpid())


@cache
def _claim(process: int) -> str:
    """Takes the process's id so that a forked child does not inherit its parent's place."""
    if not (gpus := describe_gpus()):
        return "cpu"
    import torch

    free = {gpu.uuid.removeprefix("GPU-"): gpu.free_bytes for gpu in gpus}
    places = []
    for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0):
        card = torch.cuda.get_device_properties(index)
        room = card.total_memory if (known := free.get(str(card.uuid))) is None else known
        places += [(place, index, card.uuid) for place in range(room // BYTES_PER_WORKER)]
    # Workers start together and all see the same free memory, so a lock for each place keeps them from taking more.
    for place, index, uuid in sorted(places):
        lock = FileLock(cache_folder("gpus") / f"{uuid}-{place}.lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        _held.append(lock)
        return f"cuda:{index}"
    return "cpu"


class SmallModel:
    """An encoder from transformers on this worker's device. Its numbers are the same on each, but for rounding."""

    def __init__(self, model: Any) -> None:
        self.config, self.device = model.config, worker_device()
        self._model = model

    def __call__(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Takes and gives tensors that are on the CPU."""
        import torch

        try:
            if str(self._model.device) != self.device:
                self._model.to(self.device)
            with torch.inference_mode():
                output = self._model(**{name: each.to(self.device) for name, each in inputs.items()})
        except torch.cuda.OutOfMemoryError as error:
            raise ExposureError(
                f"the GPU ran out of memory for {self.config.name_or_path}; give Spark fewer cores, as in "
                "spark.master=local[4], or hide the GPU with CUDA_VISIBLE_DEVICES=-1"
            ) from error
        return {name: each.float().cpu() for name, each in output.items() if name.endswith("logits")}


def versions_of(*libraries: str) -> str:
    return ", ".join(f"{name} {version(name)}" for name in libraries)


def mismatch(problem: str, libraries: tuple[str, ...], remedy: str) -> ExposureError:
    """The error for a model that fails its check against the library, with the versions that may be the cause."""
    return ExposureError(
        f"{problem}, so its results would be wrong. Installed are {versions_of('exposure', *libraries)}. "
        f"Install the versions in Exposure's requirements.lock, or {remedy}"
    )


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"


def weight_bytes(model: LoadedModelSettings, revision: str) -> float:
    """The size of the weights once they are loaded, in the type of number that `model.dtype` gives them."""
    try:
        config = json_file(model.name, revision, "config.json")
        index = json_file(model.name, revision, INDEX_OF_WEIGHTS)
        stored = index["metadata"]["total_size"] if index else file_size(model.name, revision, WEIGHTS)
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
