"""Keeps what the answer model has read in replies, so that `score` reads none twice and can be resumed."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from exposure.identity import Identity, fingerprint
from exposure.models.relation.answer_model import AnswerModel
from exposure.models.relation.query import AnswerQuery, Reading
from exposure.stages.score.judging import Read
from exposure.store.identities import READER_OF_REPLIES
from exposure.store.scratch import DiskDict
from exposure.store.study import Study
from exposure.store.tables import one_of
from exposure.versions import CODE_VERSIONS

_SECONDS_BETWEEN_COMMITS = 60


@contextmanager
def stored_readings(study: Study, model: AnswerModel) -> Iterator[Read]:
    """Yields the model's `read`. The readings lie in the table `replies`, beside those of an LLM as judge."""
    identity = Identity({"the answer model": model.folder.revision, "code version": CODE_VERSIONS["scores"]})
    unit = identity.key
    study.identities.use("score", READER_OF_REPLIES, identity)
    rows = study.store.rows("replies", ["prompt_id", "text"], one_of("unit", [unit]))
    known = DiskDict((row["prompt_id"], row["text"]) for row in rows)
    pending: list[dict[str, Any]] = []
    committed_at = time.monotonic()

    def commit() -> None:
        nonlocal committed_at
        if rows := pending.copy():
            pending.clear()
            study.store.append("replies", rows)
        committed_at = time.monotonic()

    def read(queries: Sequence[AnswerQuery]) -> list[Reading]:
        names = list(map(fingerprint, queries))
        new = {name: query for name, query in zip(names, queries, strict=True) if name not in known}
        for name, reading in zip(new, model.read(list(new.values())), strict=True):
            known[name] = text = json.dumps(reading)
            pending.append({"prompt_id": name, "unit": unit, "text": text})
        if time.monotonic() - committed_at > _SECONDS_BETWEEN_COMMITS:
            commit()
        return [Reading(score, span and tuple(span)) for score, span in (json.loads(known[name]) for name in names)]

    try:
        yield read
    finally:
        commit()
