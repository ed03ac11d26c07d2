"""Greedy replies from a helper model, such as a judge. They are stored, so no prompt is sent twice."""

from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.engines import engine_identity, open_engine, resolve_revision
from exposure.models.engines.base import UNAVAILABLE, Completion
from exposure.progress import progress
from exposure.quiz.prompts import Prompt
from exposure.settings import ModelSettings
from exposure.store.tables import one_of
from exposure.study.study import Study


def consult(
    study: Study, label: str, model: ModelSettings, prompts: Sequence[Prompt], max_tokens: int
) -> list[Completion]:
    revision = resolve_revision(model)
    unit = fingerprint(engine_identity(model, revision), max_tokens)
    ids = [fingerprint(prompt) for prompt in prompts]
    known = {row["prompt_id"]: row for row in study.store.read("replies", where=one_of("unit", [unit])).to_pylist()}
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
