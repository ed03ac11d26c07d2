"""Runs the relation model: with int8 weights on a CPU, and through torch on a GPU."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from exposure.errors import ExposureError, first_line
from exposure.models.devices import worker_device
from exposure.models.libraries import mismatch
from exposure.models.relation import export
from exposure.models.relation.encoding import Encoder, network_inputs
from exposure.models.relation.folder import ADAPTER, ModelFolder
from exposure.models.relation.query import Query, Span

Numbers = NDArray[np.floating]

# Rounding to int8 moves the log-odds by about 0.2 on average. A faulty export moves them by several units.
_LARGEST_MEAN_DRIFT = 1.0
_GPU_BATCH_SIZE = 128


class Backend(Protocol):
    def log_odds(self, queries: Sequence[Query]) -> list[Numbers]: ...


class Int8Backend:
    def __init__(self, model: ModelFolder) -> None:
        import onnxruntime

        folder = export.exported(model)
        options = onnxruntime.SessionOptions()
        # Spark sets this to the cores of a task.
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 1)
        advice = f"delete {folder}, and it will be made again"
        try:
            self._encoder = Encoder(folder / export.TOKENIZER)
            # Workers on one machine share the mapped vectors, and only the words that occur are read.
            self._word_vectors = np.load(folder / export.WORD_VECTORS, mmap_mode="r")
            self._session = onnxruntime.InferenceSession(folder / export.NETWORK, options, ["CPUExecutionProvider"])
            expected = np.load(folder / export.EXPECTED)
        except Exception as error:  # Neither ONNX Runtime nor tokenizers raises anything narrower.
            raise ExposureError(f"the relation model's export is damaged ({first_line(error)}); {advice}") from error
        # Written with `not`, so that NaN fails too.
        if not np.abs(np.concatenate(self.log_odds(export.PROBES)) - expected).mean() <= _LARGEST_MEAN_DRIFT:
            libraries = ("transformers", "torch", "tokenizers", "onnx", "onnxruntime")
            raise mismatch("the relation model's int8 export disagrees with transformers", libraries, advice)

    def log_odds(self, queries: Sequence[Query]) -> list[Numbers]:
        # Each query runs alone. Activations are rounded to one scale for a whole batch, so neighbours would matter.
        inputs = (network_inputs([self._encoder.encode(query)], self._word_vectors) for query in queries)
        return [self._session.run(None, each)[0][0] for each in inputs]


class TorchBackend:
    def __init__(self, model: ModelFolder, device: str) -> None:
        from exposure.models.relation.network import Network

        self._encoder = Encoder(model.description.design.tokenizer_file())
        self._network = Network(model.description.design)
        self._network.load_adapter(model.path / ADAPTER)
        self._network.merge_updates()
        self._network.requires_grad_(False).to(device)

    def log_odds(self, queries: Sequence[Query]) -> list[Numbers]:
        rows = list(map(self._encoder.encode, queries))
        order = sorted(range(len(rows)), key=lambda index: len(rows[index].tokens))
        found: dict[int, Numbers] = {}
        for first in range(0, len(order), _GPU_BATCH_SIZE):
            batch = order[first : first + _GPU_BATCH_SIZE]
            found.update(zip(batch, self._network.log_odds([rows[at] for at in batch]).cpu().numpy(), strict=True))
        return [found[index][: len(query.wordings)] for index, query in enumerate(queries)]


class RelationModel:
    def __init__(self, folder: ModelFolder, backend: Backend) -> None:
        self.folder = folder
        self._backend = backend

    def scores(self, queries: Sequence[Query]) -> list[list[float]]:
        """For each wording of each query, the calibrated probability that the passage states it."""
        if not all(query.wordings for query in queries):
            raise ExposureError("a query to the relation model needs at least one wording")
        calibration = self.folder.description.calibration
        found = self._backend.log_odds(queries)
        return [expit(calibration.slope * each.astype(float) + calibration.intercept).tolist() for each in found]

    def score(self, passage: str, subject: Span, wording: str, object_: Span) -> float:
        """The probability that `passage` states `wording`, such as "{subject} was born in {object}."."""
        return self.scores([Query(passage, subject, object_, (wording,))])[0][0]


def load_relation_model(path: str | Path = "shipped", device: str = "auto") -> RelationModel:
    """The model in the folder `path`, or the one that comes with Exposure. Each process loads a model once."""
    if device not in ("auto", "cpu", "cuda"):
        raise ExposureError(f"the relation model's device must be auto, cpu or cuda, and not {device!r}")
    return _load(ModelFolder.open(path), device)


@lru_cache(maxsize=2)
def _load(folder: ModelFolder, device: str) -> RelationModel:
    place = "cpu" if device == "cpu" else worker_device()
    if device == "cuda" and place == "cpu":
        raise ExposureError("the relation model was asked to run on a GPU, and torch finds none with room for it")
    return RelationModel(folder, Int8Backend(folder) if place == "cpu" else TorchBackend(folder, place))
