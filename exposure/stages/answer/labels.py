"""Tells models apart: by their labels in tables and plots, and by their weights."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from exposure.errors import ExposureError
from exposure.models.hub import revision_of, weights_of
from exposure.progress import say
from exposure.settings import ModelSettings
from exposure.store.identities import Identities
from exposure.store.tables import Store

_SHORT_COMMIT = 8

_ROLE = "weights"


def label_of(model: ModelSettings, revision: str, store: Store) -> str:
    """Returns `model.label`, or else the model's name for its first revision and `name@revision` for later ones."""
    if model.label:
        return model.label
    name = str(model.name)
    columns = ["model", "engine", "revision"]
    stored = {row["model"]: row for row in store.rows("answers", columns)}
    taken = {label: row["revision"] for label, row in stored.items()}
    for label in sorted(taken):
        if taken[label] == revision and (label == name or label.startswith(f"{name}@")):
            return label
    if name not in taken:
        return name
    # A server does not tell its revision, so moving a model to or from one is a change of engine, not of model.
    if stored[name]["engine"] != model.engine and "" in (revision, taken[name]):
        return name
    endings = (model.revision, revision[:_SHORT_COMMIT], revision or "latest")
    label = next((label for each in endings if each and (label := f"{name}@{each}") not in taken), f"{name}@{revision}")
    say(
        f"answer: {name} has answers from the revision {taken[name] or 'null'}, and is now at {revision or 'null'}; "
        f"the new ones are labelled {label}, unless you set model.label"
    )
    return label


def note_weights(store: Store, name: str, revision: str) -> None:
    """Stores a fingerprint of the weights now, since a checkpoint's folder is often deleted once it has answered."""
    identities = Identities(store)
    if revision not in identities.noted(_ROLE) and (weights := _read(name, revision)):
        identities.note(_ROLE, {revision: {"weights": weights}})


def twins(store: Store, revisions: Mapping[str, str | None]) -> dict[str, list[str]]:
    """Takes models' revisions by their labels, and gives for each the other labels that have its weights."""
    if len(revisions) < 2:
        return {}
    identities = Identities(store)
    weights = {revision: each["weights"] for revision, each in identities.noted(_ROLE).items()}
    # Of the engines that Exposure has, only those that load a model have a dtype.
    loaded = (each for each in identities.noted("answer").values() if "model.dtype" in each)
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
