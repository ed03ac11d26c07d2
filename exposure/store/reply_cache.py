"""Caches the replies of the judge and the paraphraser, so that no prompt is paid for twice."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa

from exposure.errors import ExposureError
from exposure.identity import Identity, fingerprint
from exposure.models.engines import (
    engine_identity,
    open_engine,
    resolve_revision,
)
from exposure.models.engines.base import Completion, can_be_retried, cause_of, is_outage
from exposure.models.engines.likeness import TRIAL_SIZE, Trial
from exposure.models.prompts import Prompt
from exposure.progress import progress, say
from exposure.settings import ModelSettings
from exposure.store.identities import JUDGE, PARAPHRASER
from exposure.store.schemas import SCHEMAS
from exposure.store.scratch import DiskDict, DiskList, batched
from exposure.store.servers import recognised
from exposure.store.study import Study
from exposure.store.tables import one_of

_ROLES = {"ask": PARAPHRASER, "score": JUDGE}
# This many prompts fill any engine. The rest of a commit waits on disk or as Arrow, and not as Python objects.
_MOST_AT_ONCE = 4096


def consult(
    study: Study, stage: str, model: ModelSettings, prompts: Iterable[Prompt], max_tokens: int
) -> tuple[Sequence[Completion], Identity]:
    """Returns a greedy reply to each prompt, in order, and the model's identity. `stage` is "ask" or "score"."""
    ids, distinct = DiskList[str](), DiskDict[str, Prompt]()
    for prompt in prompts:
        ids.append(name := fingerprint(prompt))
        distinct[name] = prompt
    model = recognised(study.store, f"{stage}.model", model, partial(_trial, study, stage, distinct, max_tokens))
    revision = resolve_revision(model)
    identity = _identity(stage, model, max_tokens)
    study.identities.use(stage, _ROLES[stage], identity)
    known, unit = _stored(study, identity), identity.key
    if pending := DiskList((name, prompt) for name, prompt in distinct.items() if name not in known):
        study.release_spark()
        batches, done, failed = list[pa.RecordBatch](), 0, Counter[str]()
        with open_engine(model, revision) as engine, progress(stage, len(pending), "prompts") as update:
            try:
                for some in batched(pending, min(_MOST_AT_ONCE, model.commit_every)):
                    names, texts = zip(*some, strict=True)
                    replies = dict(zip(names, engine.generate(texts, max_tokens), strict=True))
                    known.update((name, _reply(vars(each))) for name, each in replies.items())
                    failed.update(str(each.error) for each in replies.values() if can_be_retried(each.error))
                    batches.append(_rows(replies, unit))
                    update(done := done + len(some))
                    if outages := list(filter(is_outage, failed)):
                        raise ExposureError(
                            f"the server of {stage}.model stopped answering{cause_of(outages)}; "
                            "run the same command to resume"
                        )
                    if sum(map(len, batches)) >= model.commit_every:
                        _commit(study, batches)
            finally:
                _commit(study, batches)
        if failed:
            say(
                f"{stage}: the server of {stage}.model failed on {failed.total():,} prompts, mostly with "
                f"{failed.most_common(1)[0][0]}; run the same command to ask only those again"
            )
    return DiskList(known[name] for name in ids), identity


def _identity(stage: str, model: ModelSettings, max_tokens: int) -> Identity:
    return engine_identity(f"{stage}.model", model, resolve_revision(model)) | {"most tokens": max_tokens}


def _stored(study: Study, identity: Identity) -> DiskDict[str, Completion]:
    rows = study.store.rows("replies", where=one_of("unit", [identity.key]))
    return DiskDict((row["prompt_id"], _reply(row)) for row in rows if not can_be_retried(row["error"]))


def _trial(
    study: Study, stage: str, prompts: Mapping[str, Prompt], max_tokens: int, model: ModelSettings
) -> Trial | None:
    """Picks stored replies to ask a server again. Prompts are not stored, so only this command's can be used."""
    if not (known := _stored(study, _identity(stage, model, max_tokens))):
        return None
    names = list(islice((name for name in prompts if name in known), TRIAL_SIZE))

    def ask(_: int) -> list[Completion]:
        with open_engine(model, resolve_revision(model)) as engine:
            return engine.generate([prompts[name] for name in names], max_tokens)

    return Trial([known[name] for name in names], ask)


def _rows(replies: Mapping[str, Completion], unit: str) -> pa.RecordBatch:
    """Returns the rows to store. A prompt that the server failed on gets none, so that the next run asks it again."""
    given = {name: each for name, each in replies.items() if not can_be_retried(each.error)}
    rows = [vars(each) | {"prompt_id": name, "unit": unit} for name, each in given.items()]
    return pa.RecordBatch.from_pylist(rows, SCHEMAS["replies"])


def _commit(study: Study, batches: list[pa.RecordBatch]) -> None:
    rows = pa.Table.from_batches(batches, SCHEMAS["replies"])
    batches.clear()
    if len(rows):
        study.store.append("replies", rows)


def _reply(row: Mapping[str, Any]) -> Completion:
    return Completion("", row["text"], row["token_logprobs"], row["error"])
