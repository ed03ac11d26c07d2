"""Caches the replies of the judge and the paraphraser, so that no prompt is paid for twice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.engines import (
    describe_engine,
    engine_identity,
    open_engine,
    released_engine_identity,
    resolve_revision,
)
from exposure.models.engines.base import UNAVAILABLE, Completion, Engine
from exposure.progress import progress
from exposure.quiz.prompts import Prompt
from exposure.settings import ModelSettings
from exposure.store.schemas import SCHEMAS
from exposure.store.scratch import DiskDict, DiskList, batched
from exposure.store.tables import one_of
from exposure.study.identities import JUDGE, PARAPHRASER
from exposure.study.study import Study

_ROLES = {"ask": PARAPHRASER, "score": JUDGE}
# This many prompts fill any engine. The rest of a commit waits on disk or as Arrow, and not as Python objects.
_MOST_AT_ONCE = 4096


def consult(
    study: Study, label: str, model: ModelSettings, prompts: Iterable[Prompt], max_tokens: int
) -> Sequence[Completion]:
    """Greedy replies, in order. `label` is the stage that asks, "ask" or "score"."""
    revision = resolve_revision(model)
    unit = fingerprint(engine_identity(model, revision), max_tokens)
    released_unit = fingerprint(released_engine_identity(model, revision), max_tokens)
    study.identities.use(label, _ROLES[label], unit, describe_engine(f"{label}.model", model, revision))
    stored = study.store.rows("replies", where=one_of("unit", [unit, released_unit]))
    known = DiskDict[str, Completion]((row["prompt_id"], _reply(row)) for row in stored)
    ids, pending, seen = DiskList[str](), DiskList[tuple[str, Prompt]](), DiskDict[str, None]()
    for prompt in prompts:
        ids.append(name := fingerprint(prompt))
        if name not in known and name not in seen:
            seen[name] = None
            pending.append((name, prompt))
    if pending:
        study.release_spark()
        with open_engine(model, revision) as engine, progress(label, len(pending), "prompts") as update:
            batches, done = [], 0
            for some in batched(pending, min(_MOST_AT_ONCE, model.commit_every)):
                rows = _ask(engine, some, unit, max_tokens)
                known.update((row["prompt_id"], _reply(row)) for row in rows)
                batches.append(pa.RecordBatch.from_pylist(rows, SCHEMAS["replies"]))
                update(done := done + len(some))
                has_failed = len(rows) < len(some)
                if has_failed or done == len(pending) or sum(map(len, batches)) >= model.commit_every:
                    study.store.append("replies", pa.Table.from_batches(batches))
                    batches = []
                if has_failed:
                    raise ExposureError(
                        f"the server of {label}.model stopped answering; run the same command to resume"
                    )
    return DiskList(known[name] for name in ids)


def _ask(engine: Engine, prompts: Sequence[tuple[str, Prompt]], unit: str, max_tokens: int) -> list[dict[str, Any]]:
    """The rows of `replies` for these prompts and their ids. A prompt that a server failed on has none."""
    names, texts = zip(*prompts, strict=True)
    replies = zip(names, engine.generate(texts, max_tokens), strict=True)
    return [vars(each) | {"prompt_id": name, "unit": unit} for name, each in replies if each.error != UNAVAILABLE]


def _reply(row: Mapping[str, Any]) -> Completion:
    return Completion("", row["text"], row["token_logprobs"], row["error"])
