"""status and compact: looking after a store, with no JVM."""

from collections import Counter
from typing import Any

from exposure.errors import ExposureError
from exposure.progress import say
from exposure.report.terminal import print_table
from exposure.settings import Settings
from exposure.stages.score import answers_fingerprint
from exposure.stages.study import Study
from exposure.store.schemas import SCHEMAS

# Each stage, and a table that it makes as soon as it starts to write.
_FIRST_TABLES = {
    "extract": "mentions",
    "count": "counts",
    "verify": "verdicts",
    "ask": "questions",
    "answer": "answers",
    "score": "scores",
}


def show_status(settings: Settings) -> list[dict[str, Any]]:
    """By what the store records. A change to the corpus or the settings shows when a stage runs."""
    study = _existing(settings)
    store, current = study.store, study.records.current()
    recorded = set(store.read("stages", ["stage"])["stage"].to_pylist())
    if "score" in current and current["score"].details["answers"] != answers_fingerprint(study):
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
        failed = Counter(failures[stage].to_pylist() if stage in failures else ())
        reasons = ", ".join(f"{count:,} {reason[:40]}" for reason, count in failed.most_common(3))
        rows.append({"stage": stage, "state": state, "shards_done": shards.get(stage, ""), "failed": reasons})
    print_table(store.location, rows)
    return rows


def compact(settings: Settings) -> None:
    """Joins small files, and deletes those that the current version of a table does not use."""
    study = _existing(settings)
    with study.exclusive():
        for name in filter(study.store.exists, SCHEMAS):
            table = study.store.open(name)
            before = len(table.file_uris())
            table.optimize.compact()
            removed = table.vacuum(0, dry_run=False, enforce_retention_duration=False, full=True)
            say(f"compact: {name} has {len(table.file_uris()):,} files, from {before:,}; {len(removed):,} were deleted")


def _existing(settings: Settings) -> Study:
    study = Study(settings)
    if not study.store.exists("stages"):
        raise ExposureError(f"{study.store.location} holds no study; name one with store=")
    return study
