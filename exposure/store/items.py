"""The `items` table: the user's file, or a sample of the mined facts."""

from collections.abc import Sequence

import pyarrow as pa

from exposure.errors import ExposureError
from exposure.identity import fingerprint_of_rows
from exposure.items.files import read_items
from exposure.items.item import Item
from exposure.progress import say
from exposure.store.records import Record
from exposure.store.schemas import SCHEMAS
from exposure.store.study import Study

# Counts, verdicts and questions do not depend on these columns, so they stay out of the items' identity. A stage that
# reads one of them puts its values into an identity of its own.
_EXTRAS = ["options", "given_counts", "valid_from"]


def current_items(study: Study, will_count: bool = False) -> Record:
    """Brings the table in line with `items.path` where that is set, and otherwise takes it as it is.

    Items that were counted in a corpus give way to others only if those will be counted.
    """
    if study.settings.items.path is None:
        return study.records.require("items")
    if study.given_items is None:
        table = items_of_file(study)
        # An English study keeps the identity that its items had before there were languages.
        unused = ["lacks_a_name"] * (table["lacks_a_name"].null_count == len(table))
        given = Record.plan("items", [], fingerprint_of_rows(table.drop_columns([*_EXTRAS, *unused])))
        counted = study.records.current().get("count")
        if counted and counted.details["source"] == "corpus" and not will_count and not study.records.is_done(given):
            raise ExposureError(
                f"items.path={study.settings.items.path} has other items than those that were counted; "
                "run `exposure count` with it first, or leave it out"
            )
        study.given_items = given
        if not study.records.is_done(study.given_items) or not _has_these_extras(study, table):
            store_items(study, study.given_items, table, source="file", dropped={})
    return study.given_items


def items_of_file(study: Study) -> pa.Table:
    """Reads `items.path`, and leaves the store alone."""
    settings = study.settings.items
    files = settings.corpus, settings.aliases, settings.contexts
    return as_table(read_items(str(settings.path), study.catalogue, *files, settings.language))


def _has_these_extras(study: Study, table: pa.Table) -> bool:
    return read_sorted(study, ["item_id", *_EXTRAS]).select(_EXTRAS).equals(table.select(_EXTRAS))


def read_sorted(study: Study, columns: Sequence[str] | None = None) -> pa.Table:
    """Reads the items in the order of their ids. Delta keeps no order, and results must not depend on chance."""
    return study.store.read("items", columns).sort_by("item_id")


def as_table(items: Sequence[Item]) -> pa.Table:
    return pa.Table.from_pylist([vars(item) for item in items], SCHEMAS["items"]).sort_by("item_id")


def store_items(study: Study, record: Record, table: pa.Table, source: str, dropped: dict[str, int]) -> None:
    with study.records.writing(record) as details:
        study.store.replace("items", table)
        details.update(source=source, items=len(table), dropped=dropped)
    say(f"items: {len(table):,} " + ("sampled from the mined facts" if source == "mined" else "read"))
