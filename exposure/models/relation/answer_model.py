"""Runs the answer model: does a passage answer a question, is a reply right, and which span of it is its answer?"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import regex
from scipy.special import expit, softmax

from exposure.errors import ExposureError
from exposure.language.scripts import UNSPACED
from exposure.models.relation.folder import ModelFolder
from exposure.models.relation.query import AnswerQuery, PassageQuery, Reading, Span, SpanQuery
from exposure.models.relation.runtime import Backend, Numbers, backend_for

_LONGEST_SPAN = 32
_LETTERS = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_INSIDE_A_WORD = regex.compile(rf"(?V1)(?<={_LETTERS})(?={_LETTERS})|(?<=\d)(?=[.,]?\d)|(?<=\d[.,])(?=\d)")


class AnswerModel:
    """The network is loaded only when the first query comes."""

    def __init__(self, folder: ModelFolder, device: str, threads: int) -> None:
        if not folder.description.design.for_answers:
            raise ExposureError(f"{folder.path} holds a relation model, and not an answer model")
        self.folder, self._device, self._threads = folder, device, threads

    @cached_property
    def _backend(self) -> Backend:
        return backend_for(self.folder, self._device)

    def read(self, queries: Sequence[AnswerQuery]) -> list[Reading]:
        if not queries:
            return []
        backend = self._backend
        if self._threads > 1:
            with ThreadPoolExecutor(self._threads) as pool:
                outputs = [each for (each,) in pool.map(backend.log_odds, ([query] for query in queries))]
        else:
            outputs = backend.log_odds(queries)
        return list(map(self._reading, queries, outputs))

    def _reading(self, query: AnswerQuery, output: Numbers) -> Reading:
        log_odds, calibration = float(output[0]), self.folder.description.calibration
        if isinstance(query, PassageQuery):
            return Reading(float(expit(calibration.slope * log_odds + calibration.intercept)))
        return Reading(float(expit(log_odds)), self._span(query, output) if isinstance(query, SpanQuery) else None)

    def _span(self, query: SpanQuery, output: Numbers) -> Span | None:
        """The likeliest span, in whole words. It is None if the reply more likely has no answer than any."""
        row = self._backend.encoder.encode(query)
        inside = np.flatnonzero([bool(query.reply[start:end].strip()) for start, end in zip(*row[2:], strict=True)])
        starts, ends = softmax(output[1:].reshape(-1, 2)[np.r_[0, inside]], axis=0).T
        if starts[0] + ends[0] >= 1:
            return None
        chances = np.tril(np.triu(np.outer(starts[1:], ends[1:])), _LONGEST_SPAN)
        first, last = np.unravel_index(chances.argmax(), chances.shape)
        start, end = int(row.starts[inside[first]]), int(row.ends[inside[last]])
        start = end - len(query.reply[start:end].lstrip())
        while _INSIDE_A_WORD.match(query.reply, start):
            start -= 1
        while _INSIDE_A_WORD.match(query.reply, end):
            end += 1
        return start, end


def load_answer_model(path: str | Path = "answers", device: str = "auto", all_cores: bool = False) -> AnswerModel:
    """The model in the folder `path`, or the one that comes with Exposure. A process loads it once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _load(ModelFolder.open(path), device, cores if all_cores else 1)


_load = lru_cache(maxsize=1)(AnswerModel)
