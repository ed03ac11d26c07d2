"""What people have said about a study's passages, and which of it is a random sample.

The table `marks` has the rows of audit sheets, and `corrections` has what `exposure correct` was given. Every mark
settles its own passage. Only a random sample may also stand for the passages that nobody looked at.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from exposure.identity import fingerprint
from exposure.store.tables import Store, one_of

# A marker may pass over a row that they cannot decide. More gaps than this show that the rows were chosen.
_LEAST_MARKED = 0.9
_MEANING = ["subject", "relation", "object", "question"]

Row = dict[str, Any]


def random_marks(store: Store) -> list[Row]:
    """Returns the marks from the top of each exported sheet, as far down as nearly every row has one.

    A sheet is shuffled, so its first rows are a random sample. Scattered rows that a marker picked out are not.
    """
    sheets = defaultdict(list)
    for row in store.rows("marks"):
        if row["place"] is not None:
            sheets[row["sheet"]].append(row)
    found = []
    for rows in sheets.values():
        rows.sort(key=lambda row: row["place"])
        ends = (marked for marked, row in enumerate(rows, 1) if marked >= _LEAST_MARKED * row["place"])
        found += rows[: max(ends, default=0)]
    return sorted((row for row in found if row["stated"] is not None), key=lambda row: row["key"])


def identity_of_marks(store: Store) -> str | None:
    """A fingerprint of all marks and corrections, or None if there are none."""
    rows = [sorted(map(fingerprint, store.rows(table))) for table in ("marks", "corrections")]
    return fingerprint(rows) if any(rows) else None


def key_of_correction(item: Mapping[str, Any], doc_hash: int) -> str:
    """A correction lasts as long as its item says the same and its document has the same text."""
    return f"{fingerprint([item[name] for name in _MEANING])} {doc_hash}"


def keep_corrections(store: Store, rows: Sequence[Row]) -> None:
    """Stores the corrections. A later correction of a document replaces the earlier one."""
    kept = {(row["item_id"], row["doc_id"], row["key"]): row for row in (*store.rows("corrections"), *rows)}
    store.replace("corrections", list(kept.values()))


def corrections_of(store: Store, items: Iterable[Mapping[str, Any]] | None = None) -> list[tuple[str, str, int, bool]]:
    """The item, document, hash of the text and verdict of each correction that fits `items`, or the study's items."""
    rows = list(store.rows("corrections"))
    if items is None:
        items = store.rows("items", ["item_id", *_MEANING], one_of("item_id", {row["item_id"] for row in rows}))
    by_id = {item["item_id"]: item for item in items}
    found = []
    for row in rows:
        doc_hash = int(row["key"].split()[1])
        if row["item_id"] in by_id and row["key"] == key_of_correction(by_id[row["item_id"]], doc_hash):
            found.append((row["item_id"], row["doc_id"], doc_hash, row["supported"]))
    return found
