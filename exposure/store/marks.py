"""What people have said about a study's passages, and which of it is a random sample.

The table `marks` has the rows of audits, `corrections` has single verdicts that were overruled, and `rejected_forms`
has the forms of names that do not mean the thing. Each settles its own passages. A correction overrules a rejected
form, and both overrule an audit. Only an audit's random sample may also stand for passages that nobody looked at.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import xxhash

from exposure.identity import fingerprint
from exposure.store.tables import Store, one_of

# A marker may pass over a row that they cannot decide. More gaps than this show that the rows were chosen.
_LEAST_MARKED = 0.9
_MEANING = ["subject", "relation", "object", "question"]

ROLES = ("subject", "object")
_SEED_OF_SPARK = 42

Row = dict[str, Any]


class Said(NamedTuple):
    supported: bool
    by: Literal["correction", "form", "audit"]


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
    rows = [sorted(map(fingerprint, store.rows(table))) for table in ("marks", "corrections", "rejected_forms")]
    return fingerprint(rows) if any(rows) else None


def identity_of_audits(store: Store) -> str | None:
    rows = sorted(map(fingerprint, store.rows("marks")))
    return fingerprint(rows) if rows else None


def meaning_of(item: Mapping[str, Any]) -> str:
    return fingerprint([item[name] for name in _MEANING])


def key_of_correction(item: Mapping[str, Any], doc_hash: int) -> str:
    """A correction lasts as long as its item says the same and its document has the same text."""
    return f"{meaning_of(item)} {doc_hash}"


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


def rejected_forms_of(store: Store, items: Iterable[Mapping[str, Any]] | None = None) -> list[tuple[str, str, str]]:
    """The item, the role and the text of each rejected form that fits `items`, or the study's items."""
    rows = list(store.rows("rejected_forms"))
    if items is None:
        items = store.rows("items", ["item_id", *_MEANING], one_of("item_id", {row["item_id"] for row in rows}))
    by_id = {item["item_id"]: item for item in items}
    fitting = (row for row in rows if row["item_id"] in by_id and row["key"] == meaning_of(by_id[row["item_id"]]))
    return [(row["item_id"], row["role"], row["form"]) for row in fitting]


def written_form(passage: Mapping[str, Any], role: str) -> str | None:
    """The subject or the object as the passage writes it."""
    start, end = passage[f"{role}_start"], passage[f"{role}_end"]
    return None if start is None or passage["passage"] is None else passage["passage"][start:end]


def what_people_said(store: Store, item: Mapping[str, Any], passages: Sequence[Mapping[str, Any]]) -> list[Said | None]:
    """For each of one item's passages, what settles it. `with_marks` does the same for all items in Spark."""
    corrected = {(doc_id, doc_hash): supported for _, doc_id, doc_hash, supported in corrections_of(store, [item])}
    rejected = {(role, form) for _, role, form in rejected_forms_of(store, [item])}
    marks = {row["key"]: row["stated"] for row in store.rows("marks", ["key", "stated"])}

    def said(passage: Mapping[str, Any]) -> Said | None:
        if (document := (passage["doc_id"], passage["doc_hash"])) in corrected:
            return Said(corrected[document], "correction")
        if any((role, written_form(passage, role)) in rejected for role in ROLES):
            return Said(False, "form")
        stated = marks.get(key_of_mark(item, passage, "passage"), marks.get(key_of_mark(item, passage)))
        return None if stated is None else Said(stated, "audit")

    return list(map(said, passages))


def key_of_mark(item: Mapping[str, Any], passage: Mapping[str, Any], known_by: str = "doc_hash") -> str:
    """The key that `with_keys` gives the passage in Spark."""
    meaning = _as_spark_hashes(*(item[name] for name in _MEANING))
    return f"{_as_spark_hashes(meaning, *(passage[name] for name in ('item_id', 'shard', 'row', known_by))):X}"


def _as_spark_hashes(*values: str | int | None) -> int:
    """Spark's `xxhash64`, as an unsigned number. It skips a null, and each hash is the seed of the next."""
    digest = _SEED_OF_SPARK
    for value in values:
        if value is not None:
            data = value.encode() if isinstance(value, str) else (value % 2**64).to_bytes(8, "little")
            digest = xxhash.xxh64_intdigest(data, digest)
    return digest
