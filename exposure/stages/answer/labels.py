"""A model's label: its name in tables and plots."""

from exposure.progress import say
from exposure.settings import ModelSettings
from exposure.store.tables import Store

_SHORT_COMMIT = 8


def label_of(model: ModelSettings, revision: str, store: Store) -> str:
    """Without `model.label`, the first revision in a store goes by the model's name, and others by `name@revision`."""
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
