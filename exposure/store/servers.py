"""Recognises the model behind a server, so that one model's work never stands for another's of the same name.

The store notes where it last met each such model, and what the server's list said of it. If either has changed, a few
stored prompts are asked again, which is called a trial. A model that replies otherwise gets a revision of its own,
such as `server-2`.
"""

import os
import time
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, TypedDict, cast

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.engines import engine_class, engine_identity, resolve_revision
from exposure.models.engines.likeness import Trial, is_reproduced
from exposure.models.hub import revision_of
from exposure.progress import say
from exposure.settings import ModelSettings
from exposure.store.choices import keep_choice, kept_choice
from exposure.store.tables import Store

# vLLM and llama.cpp give the current time as a model's `created`, so a time this close to now is ignored.
_SECONDS_OF_THE_PRESENT = 3600


class _Met(TypedDict):
    revision: str | None
    first_address: str
    address: str
    listed: dict[str, Any]


def note_server(store: Store, key: str, model: ModelSettings) -> None:
    """Notes that the work stored under these settings came from their address, unless a server is noted already."""
    if kept_choice(store, note := _note(key, model)) is None:
        keep_choice(store, note, [_first_met(model)])


def recognised(
    store: Store, key: str, model: ModelSettings, trial_of: Callable[[ModelSettings], Trial | None]
) -> ModelSettings:
    """Returns the settings under which this model's work is stored. `key` names the model, as "score.model" does.

    `trial_of` takes a model's settings and returns a trial on the work stored under them, or None if there is none.
    """
    if model.engine != "openai":
        return engine_class(model).with_chat_decided(model, resolve_revision(model))
    from exposure.models.engines.server import OpenAISettings

    if (server := cast(OpenAISettings, model)).first_address:
        return model
    address, listed = server.base_url.rstrip("/"), _listed(server)
    note = _note(key, model)
    met: list[_Met] = kept_choice(store, note) or [_first_met(server)]

    def settings_of(one: _Met) -> ModelSettings:
        return model.model_copy(update={"revision": one["revision"], "first_address": one["first_address"]})

    found = next((one for one in met if one["address"] == address and _fits(one["listed"], listed)), None)
    for one in [] if found else list(met):
        if (trial := trial_of(settings_of(one))) is None:
            met.remove(one)
        elif _passes(trial, f"{model.name} at {address}", one["address"]):
            found = one
            break
    if found is None:
        revisions = (f"{model.revision}-server-{n}" if model.revision else f"server-{n}" for n in count(2))
        taken = {one["revision"] for one in met}
        revision = next(each for each in revisions if each not in taken) if model.revision in taken else model.revision
        found = _Met(revision=revision, first_address=address, address=address, listed={})
        if met:
            say(
                f"servers: {model.name} at {address} is taken for another model, with the revision {revision or 'null'}"
            )
    now = found | {"address": address, "listed": listed or (found["listed"] if found["address"] == address else {})}
    keep_choice(store, note, [now, *(one for one in met if one is not found)])
    return settings_of(found)


def _passes(trial: Trial, model: str, before: str) -> bool:
    try:
        is_same = is_reproduced(trial)
    except ExposureError as error:
        raise ExposureError(f"{model} cannot be compared with the model of the stored work: {error}") from error
    verdict = "gives the same replies, so that work is used" if is_same else "does not give the same replies"
    say(f"servers: asked {len(trial.stored)} prompts again that were answered at {before}; {model} {verdict}")
    return is_same


def _fits(before: Mapping[str, Any], now: Mapping[str, Any]) -> bool:
    """Whether the server describes its model as it did when the stored work was done.

    A server that is down lists nothing, and its finished work still stands. If nothing was noted and the server now
    shows itself to be vLLM or to have a base model, the work may have been decoded or prompted otherwise.
    """
    return not now or before == now or not (before or now.keys() & {"root", "is_base"})


def _listed(server: Any) -> dict[str, Any]:
    """What a server tells of a model's weights at no cost: vLLM their path, llama.cpp their size, Ollama their time."""
    from exposure.models.engines.openai_engine import listing_of, sign_of_a_served_base_model

    listing = listing_of(server)
    found = {name: listing[name] for name in ("root", "meta") if listing.get(name)}
    if isinstance(made := listing.get("created"), int):
        found["created"] = made if abs(time.time() - made) > _SECONDS_OF_THE_PRESENT else None
    if os.path.isdir(root := str(found.get("root", ""))):
        found["files"] = revision_of(root)
    return found | ({"is_base": True} if found and sign_of_a_served_base_model(server, listing) else {})


def _note(key: str, model: ModelSettings) -> str:
    """The key in `choices` that lists the servers at which a model with these settings was met."""
    family = engine_identity(key, model, resolve_revision(model)) | {f"{key}.base_url": None}
    return f"servers of {key} {fingerprint(family, model.label if key == 'model' else None)}"


def _first_met(server: Any) -> _Met:
    address = server.base_url.rstrip("/")
    return _Met(revision=server.revision, first_address=address, address=address, listed={})
