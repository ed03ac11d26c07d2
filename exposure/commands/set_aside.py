"""Lists the work that is set aside, for `status`, and deletes it, for `forget`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from exposure.errors import ExposureError
from exposure.models.verifiers.panel import VERIFIER_OF_FACTS, VERIFIER_OF_QUESTIONS
from exposure.progress import say
from exposure.settings import Settings
from exposure.store.identities import (
    JUDGE,
    PARAPHRASER,
    READER_OF_REPLIES,
    Identities,
)
from exposure.store.scans import COUNT_TABLES
from exposure.store.set_aside import Parcel, SetAside
from exposure.store.study import existing_study
from exposure.store.tables import Store, one_of

# These tables hold the work of every verifier or judge, each under its identity, so their rows are never moved.
_CACHES = {
    "verdicts": ("verifier", (VERIFIER_OF_FACTS, VERIFIER_OF_QUESTIONS)),
    "replies": ("unit", (JUDGE, PARAPHRASER, READER_OF_REPLIES)),
}


class Entry(NamedTuple):
    name: str
    holds: str
    size: int
    reason: str
    delete: Callable[[], None]


def entries(store: Store) -> list[Entry]:
    """Includes the study of wrong answers that `trace` keeps inside the store."""
    traced = [each._replace(name=f"errors/{each.name}") for each in _entries(store.inside("errors"))]
    return [*_entries(store), *traced]


def forget(settings: Settings, names: Sequence[str] = ()) -> None:
    """Deletes the named entries, or all of them. Current work is never touched."""
    study = existing_study(settings)
    with study.exclusive():
        found = {entry.name: entry for entry in entries(study.store)}
        if unknown := [name for name in names if name not in found]:
            raise ExposureError(
                f"nothing is set aside under the name {unknown[0]!r}; `exposure status` lists the names"
            )
        for entry in (found[name] for name in dict.fromkeys(names or found)):
            entry.delete()
            say(f"forget: deleted {entry.name}: {entry.holds}, {readable_size(entry.size)}")
        if not names:
            SetAside(study.store).remove_unlisted()
        if not found:
            say("forget: nothing is set aside")
        else:
            # The tables' old versions still hold the deleted rows.
            for table in filter(study.store.exists, ("mentions", *COUNT_TABLES, "answers", *_CACHES)):
                study.store.vacuum(table)


def readable_size(size: int) -> str:
    unit, name = next(((unit, name) for unit, name in ((1e9, "GB"), (1e6, "MB")) if size >= unit), (1e3, "kB"))
    return f"{size / unit:,.1f} {name}"


def _entries(store: Store) -> Iterator[Entry]:
    set_aside = SetAside(store)
    for parcel in reversed(set_aside.parcels()):
        yield Entry(parcel.name, _contents(parcel), parcel.size(), parcel.reason, partial(set_aside.remove, parcel))
    for table, (column, roles) in _CACHES.items():
        if replaced := Identities(store).replaced(roles):
            counts = Counter(store.read(table, [column], one_of(column, replaced))[column].to_pylist())
            for identity, count in sorted(counts.items()):
                size = store.size(table) * count // store.count(table)
                delete = partial(store.delete, table, one_of(column, [identity]))
                yield Entry(f"{table}-{identity[:6]}", f"{count:,} {table}", size, replaced[identity], delete)


def _contents(parcel: Parcel) -> str:
    if parcel.stage == "answer":
        return f"{parcel.store.count('answers'):,} answers of {parcel.details['model']}"
    shards = len(parcel.store.read("units", ["shard"])["shard"].unique())
    return f"the scans of {shards:,} shard{'s' * (shards != 1)}"
