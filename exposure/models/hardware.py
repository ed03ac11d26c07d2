"""Finds the GPUs and the libraries of this machine, and shares the GPUs out among workers, without importing torch."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from exposure.errors import ExposureError
from exposure.models.hub import cache_folder

_BYTES_IN_A_MIB = 2**20

# A worker needs room for CUDA itself, a tagger, the relation model and a batch.
BYTES_PER_WORKER = 2 * 2**30

# A lock is released when nothing refers to it, and these must last as long as the process.
_held: list[BaseFileLock] = []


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
    return ExposureError(
        f"{problem}, so its results would be wrong. Installed are {versions_of('exposure', *libraries)}. "
        f"Install the versions in Exposure's requirements.lock, or {remedy}"
    )
