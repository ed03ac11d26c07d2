"""Caches the replies of the judge and the paraphraser, so that no prompt is paid for twice."""

from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.engines import (
    describe_engine,
    engine_identity,
    open_engine,
    released_engine_identity,
    resolve_revision,
)
from exposure.models.engines.base import UNAVAILABLE, Completion
from exposure.progress import progress
from exposure.quiz.prompts import Prompt
from exposure.settings import ModelSettings
from exposure.store.tables import one_of
from exposure.study.identities import JUDGE, PARAPHRASER
from exposure.study.study import Study

_ROLES = {"ask": PARAPHRASER, "score": JUDGE}


def consult(
    study: Study, label: str, model: ModelSettings, prompts: Sequence[Prompt], max_tokens: int
) -> list[Completion]:
    """Greedy replies, in order. `label` is the stage that asks, "ask" or "score"."""
    revision = resolve_revision(model)
    unit = fingerprint(engine_identity(model, revision), max_tokens)
    released_unit = fingerprint(released_engine_identity(model, revision), max_tokens)
    study.identities.use(label, _ROLES[label], unit, describe_engine(f"{label}.model", model, revision))
    ids = [fingerprint(prompt) for prompt in prompts]
    stored = study.store.read("replies", where=one_of("unit", [unit, released_unit]))
    known = {row["prompt_id"]: row for row in stored.to_pylist()}
    if pending := list({name: prompt for name, prompt in zip(ids, prompts, strict=True) if name not in known}.items()):
        study.release_spark()
        with open_engine(model, revision) as engine, progress(label, len(pending), "prompts") as update:
            for first in range(0, len(pending), model.commit_every):
                names, lot = zip(*pending[first : first + model.commit_every], strict=True)
                replies = zip(names, engine.generate(lot, max_tokens), strict=True)
                rows = [
                    vars(each) | {"prompt_id": name, "unit": unit}
                    for name, each in replies
                    if each.error != UNAVAILABLE
                ]
                study.store.append("replies", rows)
                if len(rows) < len(lot):
                    raise ExposureError(
                        f"the server of {label}.model stopped answering; run the same command to resume"
                    )
                known |= {row["prompt_id"]: row for row in rows}
                update(first + len(lot))
    return [Completion("", known[name]["text"], known[name]["token_logprobs"], known[name]["error"]) for name in ids]
