"""correct: overrules the verifier on documents that the user has read, and shows what that does to the support."""

from collections import defaultdict
from typing import Any

from exposure.commands.evidence import print_changes
from exposure.errors import ExposureError
from exposure.items.item import title_of
from exposure.items.readers import read_file_rows
from exposure.items.rows import find_id
from exposure.progress import say
from exposure.settings import Settings
from exposure.stages import verify
from exposure.stages.typed_keys import require_honoured
from exposure.store.items import stored_finder
from exposure.store.marks import Row, keep_corrections, key_of_correction
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.study import Study, existing_study
from exposure.store.tables import one_of

_COLUMNS = frozenset(("item_id", "doc_id", "supported"))


def correct(settings: Settings, path: str) -> None:
    study = existing_study(settings)
    require_honoured(study, ["correct"])
    if study.records.require(CountRecord).source != "corpus":
        raise ExposureError("the study's support was given with its items, so there are no verdicts to correct")
    # Taking the lock brings the store up to date, and the last verifier can be checked only after that.
    with study.exclusive():
        study = verify.as_it_last_ran(study)
    with study.exclusive():
        rows, shards = _read(study, path), study.records.require(VerifyRecord).shards
        chosen = one_of("item_id", {row["item_id"] for row in rows})
        before = _by_item(study, "support", chosen)
        keep_corrections(study.store, rows)
        verify.run(study, shards=shards)
    items, after = (_by_item(study, table, chosen) for table in ("items", "support"))
    print_changes(list(zip(items, before, after, strict=True)))


def _by_item(study: Study, table: str, where: str) -> list[Any]:
    return study.store.read(table, where=where).sort_by("item_id").to_pylist()


def _read(study: Study, path: str) -> list[Row]:
    """Reads the whole file before anything is stored, so that one bad row changes nothing."""
    items = {item["item_id"]: item for item in study.store.rows("items")}
    rows = list(read_file_rows("the table of corrections", path, _COLUMNS))
    filled = [row for row in rows if row.truth("supported") is not None]
    marked = list(zip(filled, stored_finder(study).one_of_each(filled), strict=True))
    if not marked:
        raise ExposureError(f"{path}: no row has yes or no in the column `supported`")
    texts: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    chosen = one_of("item_id", {item_id for _, item_id in marked})
    for each in study.store.rows("evidence", ["item_id", "doc_id", "doc_hash"], chosen):
        texts[each["item_id"]][each["doc_id"]].add(each["doc_hash"])
    found: dict[tuple[str, str], Row] = {}
    for row, item_id in marked:
        title = title_of(items[item_id])
        if (doc_id := find_id(given := row.required_id("doc_id"), texts[item_id])) is None:
            raise row.error(f"no document {given!r} was verified for {title!r}; `exposure evidence` lists those")
        if len(hashes := texts[item_id][doc_id]) > 1:
            raise row.error(f"{len(hashes)} different documents have the id {doc_id!r}; mark them in an audit sheet")
        own: Row = {"item_id": item_id, "doc_id": doc_id, "key": key_of_correction(items[item_id], min(hashes))}
        own["supported"] = row.truth("supported")
        if found.setdefault((item_id, doc_id), own) != own:
            raise row.error(f"an earlier row says the opposite of {title!r} and the document {doc_id!r}")
    if blank := len(rows) - len(marked):
        say(f"correct: {blank:,} of the {len(rows):,} rows have nothing under `supported`, and change nothing")
    return list(found.values())
