"""The `items` table: the user's file, or a sample of the mined facts."""

from collections.abc import Sequence

import pyarrow as pa

from exposure.errors import ExposureError
from exposure.identity import fingerprint_of_rows
from exposure.items.files import read_items
from exposure.items.item import Item
from exposure.progress import say
from exposure.stages.study import Study
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS


def current_items(study: Study) -> Record:
    """Brings the table in line with `items.path` where that is set, and otherwise takes it as it is."""
    settings = study.settings.items
    if settings.path is None:
        return study.records.require("items")
    if study.given_items is None:
        table = _table(read_items(settings.path, study.catalogue, settings.corpus))
        study.given_items = Record.plan("items", [], fingerprint_of_rows(table))
        if not study.records.is_done(study.given_items):
            _store(study, study.given_items, table, source="file", dropped={})
    return study.given_items


def items_to_count(study: Study) -> Record:
    """As `current_items`, but mined facts are sampled anew if they or the settings have changed."""
    settings, records = study.settings, study.records.current()
    if settings.items.path is not None or ("extract" not in records and "items" in records):
        return current_items(study)
    if "extract" not in records:
        raise ExposureError("there is nothing to count; run `exposure extract` first, or give items.path")
    record = Record.plan("items", [records["extract"]], settings.items.model_dump(), settings.seed, settings.strata)
    if not study.records.is_done(record):
        from exposure.stages.sampling import sample_facts

        items, dropped = sample_facts(study, records["extract"].details["aliases"])
        if not items:
            raise ExposureError("extract found no fact to ask about; give a larger corpus, or items.path")
        _store(study, record, _table(items), source="mined", dropped=dropped)
    return record


def read_sorted(study: Study, columns: Sequence[str] | None = None) -> pa.Table:
    """Delta keeps no order, and results must not depend on the one that it happens to give."""
    return study.store.read("items", columns).sort_by("item_id")


def _table(items: Sequence[Item]) -> pa.Table:
    return pa.Table.from_pylist([vars(item) for item in items], SCHEMAS["items"]).sort_by("item_id")


def _store(study: Study, record: Record, table: pa.Table, source: str, dropped: dict[str, int]) -> None:
    with study.records.writing(record) as details:
        study.store.replace("items", table)
        details.update(source=source, items=len(table), dropped=dropped)
    say(f"items: {len(table):,} " + ("sampled from the mined facts" if source == "mined" else "read"))
