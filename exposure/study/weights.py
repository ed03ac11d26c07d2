"""Finds models with the same weights under different revisions, as some published checkpoints have."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from exposure.errors import ExposureError
from exposure.models.hub import revision_of, weights_of
from exposure.store.tables import Store
from exposure.study.identities import Identities

_ROLE = "weights"


def note_weights(store: Store, name: str, revision: str) -> None:
    """Notes them while they can be read, since a checkpoint's folder is often deleted once it has answered."""
    identities = Identities(store)
    if revision not in identities.described(_ROLE) and (weights := _read(name, revision)):
        identities.note(_ROLE, {revision: {"weights": weights}})


def twins(store: Store, revisions: Mapping[str, str | None]) -> dict[str, list[str]]:
    """Takes models' revisions by their labels, and gives for each the other labels that have its weights."""
    if len(revisions) < 2:
        return {}
    identities = Identities(store)
    weights = {revision: each["weights"] for revision, each in identities.described(_ROLE).items()}
    # Of the engines that Exposure has, only those that load a model have a dtype.
    loaded = (each for each in identities.described("answer").values() if "model.dtype" in each)
    for revision, name in {str(each["model.revision"]): str(each["model.name"]) for each in loaded}.items():
        if revision in revisions.values() and revision not in weights:
            weights[revision] = _read(name, revision)
    own = {label: found for label, revision in revisions.items() if (found := weights.get(revision or ""))}
    same = {label: [other for other in own if other != label and own[other] == own[label]] for label in own}
    return {label: others for label, others in same.items() if others}


def _read(name: str, revision: str) -> object:
    with suppress(ExposureError):
        # A folder's revision has 16 digits, and no longer stands for its files once they change or go.
        if revision_of(name) == revision if Path(name).is_dir() else len(revision) == 40:
            return weights_of(name, revision)
    return None
