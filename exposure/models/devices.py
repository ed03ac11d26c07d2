"""Where the small models run. Every Spark worker loads its own copy, so the workers share out the GPUs' memory."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from exposure.errors import ExposureError
from exposure.models.hardware import describe_gpus
from exposure.models.hub import cache_folder

# A worker needs room for CUDA itself, a tagger, the relation model and a batch.
BYTES_PER_WORKER = 2 * 2**30

# A lock is released when nothing refers to it, and these must last as long as the process.
_held: list[BaseFileLock] = []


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
