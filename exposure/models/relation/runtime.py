"""Runs the relation model with int8 weights on a CPU or, where the user asks for a GPU, unrounded through torch."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from exposure.errors import ExposureError, first_line
from exposure.models.hardware import mismatch, visible_gpus, worker_device
from exposure.models.onnx_runtime import EXPORT_LIBRARIES, open_session
from exposure.models.relation import export
from exposure.models.relation.folder import ADAPTER, ModelFolder
from exposure.models.relation.query import AnswerQuery, Query, Span

Numbers = NDArray[np.floating]

# Rounding to int8 moves the log-odds by about 0.2 on average. A faulty export moves them by several units.
_LARGEST_MEAN_DRIFT = 1.0
_GPU_BATCH_SIZE = 128


class Backend(Protocol):
    encoder: Any

    def log_odds(self, queries: Sequence[Query | AnswerQuery]) -> list[Numbers]: ...


class Int8Backend:
    def __init__(self, model: ModelFolder) -> None:
        folder, self._design = export.exported(model), model.description.design
        advice = f"delete {folder}, and it will be made again"
        try:
            self.encoder = self._design.encoder(folder / export.TOKENIZER)
            # Workers on one machine share the mapped vectors, and only the words that occur are read.
            self._word_vectors = np.load(folder / export.WORD_VECTORS, mmap_mode="r")
            self._session = open_session(folder / export.NETWORK)
            expected = np.load(folder / export.EXPECTED)
        except Exception as error:  # Neither ONNX Runtime nor tokenizers raises anything narrower.
            raise ExposureError(f"the relation model's export is damaged ({first_line(error)}); {advice}") from error
        drift = np.abs(np.concatenate(self.log_odds(export.probes_of(self._design))) - expected).mean()
        # Written with `not`, so that NaN fails too.
        if not drift <= _LARGEST_MEAN_DRIFT:
            raise mismatch("the relation model's int8 export disagrees with transformers", EXPORT_LIBRARIES, advice)

    def log_odds(self, queries: Sequence[Query | AnswerQuery]) -> list[Numbers]:
        return [np.concatenate([self._of_a_row(row) for row in self._design.rows_of(query)]) for query in queries]

    def _of_a_row(self, row: Query | AnswerQuery) -> Numbers:
        # Each row runs alone. Activations are rounded to one scale for a whole batch, so neighbours would matter.
        inputs = self.encoder.network_inputs([self.encoder.encode(row)], self._word_vectors)
        return self._session.run(None, inputs)[0][0]


class TorchBackend:
    def __init__(self, model: ModelFolder, device: str) -> None:
        self._design = design = model.description.design
        self.encoder, self._network = design.encoder(), design.network()
        self._network.load_adapter(model.path / ADAPTER)
        self._network.merge_updates()
        self._network.requires_grad_(False).to(device)

    def log_odds(self, queries: Sequence[Query | AnswerQuery]) -> list[Numbers]:
        parts = [(number, row) for number, query in enumerate(queries) for row in self._design.rows_of(query)]
        rows = [self.encoder.encode(row) for _, row in parts]
        order = sorted(range(len(rows)), key=lambda index: len(rows[index].tokens))
        found: dict[int, Numbers] = {}
        for first in range(0, len(order), _GPU_BATCH_SIZE):
            batch = order[first : first + _GPU_BATCH_SIZE]
            found.update(zip(batch, self._network.log_odds([rows[at] for at in batch]).cpu().numpy(), strict=True))
        of_queries: list[list[Numbers]] = [[] for _ in queries]
        for index, (number, row) in enumerate(parts):
            of_queries[number].append(found[index][: len(row.wordings) if isinstance(row, Query) else None])
        return list(map(np.concatenate, of_queries))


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
        """The probability that `passage` states `wording`, such as "{subject} was born in {object}.".

        `subject` and `object_` are the start and the end of each name in the passage, counted in characters.
        """
        return self.scores([Query(passage, subject, object_, (wording,))])[0][0]


def load_relation_model(path: str | Path = "masked", device: str = "auto") -> RelationModel:
    """Loads a relation model. A process loads each one once.

    `path` is a model's folder, or "masked" or "shipped" for one that comes with Exposure. With `device` "auto" or "cpu"
    the model runs with int8 weights on the CPU, and with "cuda" it runs unrounded through torch.
    """
    folder = ModelFolder.open(path)
    if folder.description.design.for_answers:
        raise ExposureError(f"{folder.path} holds an answer model, and not a relation model")
    return _load(folder, device)


@lru_cache(maxsize=2)
def _load(folder: ModelFolder, device: str) -> RelationModel:
    return RelationModel(folder, backend_for(folder, device))


def backend_for(folder: ModelFolder, device: str) -> Backend:
    """The setting alone chooses the arithmetic, so no score depends on which worker won a place on a GPU."""
    if device not in ("auto", "cpu", "cuda"):
        raise ExposureError(f"the relation model's device must be auto, cpu or cuda, and not {device!r}")
    if device != "cuda":
        return Int8Backend(folder)
    if not visible_gpus():
        raise ExposureError("the relation model was asked to run on a GPU, and this machine has none")
    return TorchBackend(folder, worker_device())
