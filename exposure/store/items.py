"""The `items` table: the user's file, or a sample of the mined facts."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import pyarrow as pa

from exposure.errors import ExposureError
from exposure.identity import fingerprint_of_rows
from exposure.items.files import read_items
from exposure.items.finder import ItemFinder
from exposure.items.item import Item
from exposure.progress import say
from exposure.store.records import ItemsRecord, Work
from exposure.store.schemas import SCHEMAS
from exposure.store.study import Study

# Counts, verdicts and questions do not depend on these columns, so they stay out of the items' identity. A stage that
# reads one of them puts its values into an identity of its own.
_EXTRAS = ["options", "given_counts", "valid_from"]


def current_items(study: Study, will_count: bool = False) -> ItemsRecord:
    """Returns the record of the items, after bringing the table in line with `items.path` if that is set.

    Items that were counted in a corpus are replaced only if `will_count` says that the new ones will be counted.
    """
    if study.settings.items.path is None:
        return study.records.require(ItemsRecord)
    if study.given_items is None:
        table, records = items_of_file(study), study.records.current()
        record, stored = records.get("items"), read_sorted(study)
        if record and record.source == "file" and stored.drop_columns(_EXTRAS).equals(table.drop_columns(_EXTRAS)):
            if not stored.equals(table) or record.is_from_older_code:
                study.store.replace("items", table)
                record.code_versions = record.todays_versions()
                study.records.write(record)
        elif "count" in records and records["count"].is_of_a_corpus and not will_count:
            raise ExposureError(
                f"items.path={study.settings.items.path} has other items than those that were counted; "
                "run `exposure count` with it first, or leave it out"
            )
        else:
            work = ItemsRecord.plan([], fingerprint_of_rows(table.drop_columns(_EXTRAS)))
            record = store_items(study, work, table, "file", {})
        study.given_items = record
    return study.given_items


def items_of_file(study: Study) -> pa.Table:
    """Reads `items.path`, and leaves the store alone."""
    settings = study.settings.items
    files = settings.corpus, settings.aliases, settings.contexts
    return as_table(read_items(str(settings.path), study.catalogue, *files, settings.language))


def read_sorted(study: Study, columns: Sequence[str] | None = None) -> pa.Table:
    """Reads the items in the order of their ids. Delta keeps no order, and results must not depend on chance."""
    return study.store.read("items", columns).sort_by("item_id")


def stored_finder(study: Study) -> ItemFinder:
    return ItemFinder(partial(study.store.rows, "items"), study.catalogue)


def as_table(items: Sequence[Item]) -> pa.Table:
    return pa.Table.from_pylist([vars(item) for item in items], SCHEMAS["items"]).sort_by("item_id")


def store_items(
    study: Study, work: Work, table: pa.Table, source: Literal["file", "mined"], dropped: dict[str, int]
) -> ItemsRecord:
    study.records.start(work)
    study.store.replace("items", table)
    say(f"items: {len(table):,} " + ("sampled from the mined facts" if source == "mined" else "read"))
    return study.records.finish(work, ItemsRecord(source=source, items=len(table), dropped=dropped))
