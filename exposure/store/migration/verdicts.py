"""Finds the verdicts of an LLM in an earlier store, so that the LLM is not paid for them again."""

from collections.abc import Iterator

import pyarrow.compute as pc

from exposure.identity import fingerprint
from exposure.language import gazetteer
from exposure.language.packs import ENGLISH
from exposure.models.engines import engine_class
from exposure.models.prompts import template
from exposure.models.verifiers.panel import Panel, by_role
from exposure.settings import THINKING_TOKENS, ModelSettings
from exposure.store.choices import kept_choice
from exposure.store.scratch import DiskList
from exposure.store.tables import Store, one_of

MAY_HOLD_UNCLAIMED_WORK = "was migrated"
# Earlier releases rejected some passages by rules, before any verifier read them. Those are judged anew.
_READ_BY_A_VERIFIER = "(reason IS NULL OR score IS NULL)"
# These weights of two verifiers that are gone were hashed into every key of facts, whichever verifier was chosen.
_WEIGHTS = {
    "cues": {
        "bias": -0.59,
        "phrased": 1.82,
        "cued": 2.79,
        "phrased_for_another": -2.05,
        "object_is_a_term": 1.21,
        "common_name": -0.17,
        "distance": -0.72,
    },
    "cues_and_nli": {"bias": 0.23, "cues": 1.02, "nli": 0.17, "stray_cue": -2.37},
}


def claim_verdicts(store: Store, panel: Panel) -> None:
    """Renews the key of this LLM's verdicts that the migration could not place, since no record named them.

    Such are the verdicts of a `verify` that was cut short, of `rewrite`, and the labels behind the error rates.
    """
    if panel.members.engine is None or not kept_choice(store, MAY_HOLD_UNCLAIMED_WORK):
        return
    stored, found = set(pc.unique(store.read("verdicts", ["verifier"])["verifier"]).to_pylist()), set()
    for own in by_role(panel).values():
        for old in sorted(stored & {*_earlier_keys(own), *_earlier_keys(panel)}):
            copy_verdicts(store, old, own.identity().key)
            found.add(old)
    for old in sorted(found):
        delete_copied_verdicts(store, old)


def copy_verdicts(store: Store, old: str, new: str) -> None:
    known = {row["claim_id"] for row in store.rows("verdicts", ["claim_id"], one_of("verifier", [new]))}
    given = store.rows("verdicts", where=f"{one_of('verifier', [old])} AND {_READ_BY_A_VERIFIER}")
    if missing := DiskList(row | {"verifier": new} for row in given if row["claim_id"] not in known):
        store.write_rows("verdicts", missing, "append")


def delete_copied_verdicts(store: Store, old: str) -> None:
    store.delete("verdicts", f"{one_of('verifier', [old])} AND {_READ_BY_A_VERIFIER}")


def engine_of_format_1(model: ModelSettings, revision: str) -> dict[str, object]:
    """The settings that format 1 hashed for an engine, which are more than those that affect its replies."""
    left_out = {"label", "commit_every", "batch_size", "engines", "api_key_env", "concurrency", "retries", "timeout"}
    left_out |= {"device", "first_address", *["thinking_tokens"] * (model.thinking_tokens == THINKING_TOKENS)}
    return model.model_dump(exclude=left_out) | {"revision": revision}


def _earlier_keys(panel: Panel) -> Iterator[str]:
    """The keys that formats 1 and 2 gave this panel, if the LLM is its only member. The others have changed since."""
    settings, language = panel.settings, panel.language
    if {*settings.verifiers * panel.has_facts, *[settings.questions] * panel.has_questions} != {"llm"}:
        return
    parts: list[object] = [2, panel.revisions, panel.has_questions and "llm"]
    if panel.has_facts:
        parts += [["llm"], "calibrated", [_WEIGHTS, ENGLISH.pack("grammar"), gazetteer.sources()]]
    if language is not ENGLISH:
        parts += [language.code, language.has_pack or settings.without_pack]
    model, revision = settings.model, panel.revisions["llm"]
    for engine in (engine_of_format_1(model, revision), engine_class(model).identity(model) | {"revision": revision}):
        yield fingerprint([*parts, engine, template("verify"), template("verify_question")])
