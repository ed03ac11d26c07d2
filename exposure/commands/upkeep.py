"""status, forget, compact and resume: the commands that look after a store. None of them starts a JVM."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from exposure.caches import cache_folder
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.verifiers.panel import VERIFIER_OF_FACTS, VERIFIER_OF_QUESTIONS
from exposure.progress import say
from exposure.settings import Settings
from exposure.store.choices import Command, last_command
from exposure.store.identities import (
    JUDGE,
    PARAPHRASER,
    READER_OF_REPLIES,
    Identities,
)
from exposure.store.records import by_stage
from exposure.store.scans import COUNT_TABLES
from exposure.store.schemas import SCHEMAS
from exposure.store.set_aside import Parcel, SetAside
from exposure.store.study import existing_study
from exposure.store.tables import Store, one_of
from exposure.terminal import print_table

# Each stage, and a table that it makes as soon as it starts to write.
_FIRST_TABLES = {
    "extract": "mentions",
    "count": "counts",
    "verify": "verdicts",
    "ask": "questions",
    "answer": "answers",
    "score": "scores",
}

# These tables hold the work of every verifier or judge, each under its identity, so their rows are never moved.
_CACHES = {
    "verdicts": ("verifier", (VERIFIER_OF_FACTS, VERIFIER_OF_QUESTIONS)),
    "replies": ("unit", (JUDGE, PARAPHRASER, READER_OF_REPLIES)),
}


def show_status(settings: Settings) -> list[dict[str, Any]]:
    """Goes by the store's records alone. A change to the corpus or the settings shows only when a stage runs."""
    study = existing_study(settings)
    store, current = study.store, by_stage(study.records.current())
    recorded = set(store.read("stages", ["stage"])["stage"].to_pylist())
    scored = study.records.current().get("score")
    if scored and scored.answers != study.records.fingerprint_of_answers():
        del current["score"]
    shards = Counter(stage for stage, _ in {(row["stage"], row["shard"]) for row in store.read("units").to_pylist()})
    failures = {
        "verify": store.read("verdicts", ["reason"], "score IS NULL")["reason"],
        "answer": store.read("answers", ["error"], "error IS NOT NULL")["error"],
    }
    rows = []
    for stage, table in _FIRST_TABLES.items():
        unrecorded = "unfinished" if store.exists(table) else "not started"
        state = "done" if stage in current else "stale" if stage in recorded else unrecorded
        if state == "done" and current[stage].is_from_older_code:
            state = "done by older code"
        failed = Counter(failures[stage].to_pylist() if stage in failures else ())
        reasons = ", ".join(f"{count:,} {reason[:40]}" for reason, count in failed.most_common(3))
        rows.append({"stage": stage, "state": state, "shards_done": shards.get(stage, ""), "failed": reasons})
    print_table(store.location, rows)
    if set_aside := entries(store):
        total = readable_size(sum(entry.size for entry in set_aside))
        print(f"Set aside ({total}). It comes back when its settings do, and only `exposure forget [NAME]` deletes it:")
        for entry in set_aside:
            print(f"  {entry.name}: {entry.holds}, {readable_size(entry.size)}; {entry.reason}")
    return rows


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


def compact(settings: Settings) -> None:
    """Joins small files, and deletes those of its own that the current version of a table does not use."""
    study = existing_study(settings)
    with study.exclusive():
        for name in filter(study.store.exists, SCHEMAS):
            table = study.store.open(name)
            before = len(table.file_uris())
            table.optimize.compact()
            removed = study.store.vacuum(name)
            say(f"compact: {name} has {len(table.file_uris()):,} files, from {before:,}; {removed:,} were deleted")


def note_store(location: str) -> None:
    """Lets `exposure resume` work with no `store=`. A cache that cannot be written only costs that convenience."""
    with suppress(OSError):
        _note().write_text(Store(location).location, encoding="utf-8")


def last_store() -> str | None:
    with suppress(OSError):
        return _note().read_text(encoding="utf-8") or None
    return None


def command_to_resume(store: Store) -> Command:
    if (command := last_command(store)) is None:
        raise ExposureError(
            f"{store.location} records no command to resume; name the store with store=, or type the command again"
        )
    return command


def _note() -> Path:
    return cache_folder("last_store") / fingerprint(os.getcwd())
