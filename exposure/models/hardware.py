"""Finding GPUs and their memory without importing torch, which is slow and would claim one."""

import os
import shutil
import subprocess
from dataclasses import dataclass

_BYTES_IN_A_MIB = 2**20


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
