"""status: which stages are done, what failed, and what is set aside. It needs no JVM."""

from collections import Counter
from typing import Any

from exposure.commands.set_aside import entries, readable_size
from exposure.settings import Settings
from exposure.store.records import by_stage
from exposure.store.study import existing_study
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
