"""status, forget and compact: the commands that look after a store. None of them starts a JVM."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from exposure.errors import ExposureError
from exposure.models.verifiers.panel import VERIFIER_OF_FACTS, VERIFIER_OF_QUESTIONS
from exposure.progress import say
from exposure.settings import Settings
from exposure.store.identities import JUDGE, PARAPHRASER, READER_OF_REPLIES, Identities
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


class _Entry(NamedTuple):
    """Some work that was set aside, as `status` lists it and `forget` deletes it."""

    name: str
    holds: str
    size: int
    reason: str
    delete: Callable[[], None]


def show_status(settings: Settings) -> list[dict[str, Any]]:
    """Prints which stages are done, what failed and what is set aside.

    It reads only the store, so a change to the corpus or the settings shows only when a stage runs.
    """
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
    if set_aside := _set_aside_in(store):
        total = _readable(sum(entry.size for entry in set_aside))
        print(f"Set aside ({total}). It comes back when its settings do, and only `exposure forget [NAME]` deletes it:")
        for entry in set_aside:
            print(f"  {entry.name}: {entry.holds}, {_readable(entry.size)}; {entry.reason}")
    return rows


def forget(settings: Settings, names: Sequence[str] = ()) -> None:
    """Deletes the work that is set aside under these names, or else all of it. Current work is never touched."""
    study = existing_study(settings)
    with study.exclusive():
        found = {entry.name: entry for entry in _set_aside_in(study.store)}
        if unknown := [name for name in names if name not in found]:
            raise ExposureError(
                f"nothing is set aside under the name {unknown[0]!r}; `exposure status` lists the names"
            )
        for entry in (found[name] for name in dict.fromkeys(names or found)):
            entry.delete()
            say(f"forget: deleted {entry.name}: {entry.holds}, {_readable(entry.size)}")
        if not names:
            SetAside(study.store).remove_unlisted()
        if not found:
            say("forget: nothing is set aside")
        else:
            # The tables' old versions still hold the deleted rows.
            for table in filter(study.store.exists, ("mentions", *COUNT_TABLES, "answers", *_CACHES)):
                study.store.vacuum(table)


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


def _set_aside_in(store: Store) -> list[_Entry]:
    """Includes the study of wrong answers that `trace` keeps inside the store."""
    traced = [each._replace(name=f"errors/{each.name}") for each in _entries(store.inside("errors"))]
    return [*_entries(store), *traced]


def _entries(store: Store) -> Iterator[_Entry]:
    set_aside = SetAside(store)
    for parcel in reversed(set_aside.parcels()):
        yield _Entry(parcel.name, _contents(parcel), parcel.size(), parcel.reason, partial(set_aside.remove, parcel))
    for table, (column, roles) in _CACHES.items():
        if replaced := Identities(store).replaced(roles):
            counts = Counter(store.read(table, [column], one_of(column, replaced))[column].to_pylist())
            for identity, count in sorted(counts.items()):
                size = store.size(table) * count // store.count(table)
                delete = partial(store.delete, table, one_of(column, [identity]))
                yield _Entry(f"{table}-{identity[:6]}", f"{count:,} {table}", size, replaced[identity], delete)


def _contents(parcel: Parcel) -> str:
    if parcel.stage == "answer":
        return f"{parcel.store.count('answers'):,} answers of {parcel.details['model']}"
    shards = len(parcel.store.read("units", ["shard"])["shard"].unique())
    return f"the scans of {shards:,} shard{'s' * (shards != 1)}"


def _readable(size: int) -> str:
    unit, name = (1e9, "GB") if size >= 1e9 else (1e6, "MB") if size >= 1e6 else (1e3, "kB")
    return f"{size / unit:,.1f} {name}"
