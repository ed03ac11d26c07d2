"""Sums the table `alias_counts` over any shards, with no JVM."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from exposure.store.schemas import SCHEMAS
from exposure.store.tables import Store, one_of

FORM_ROLES = ("subject form", "object form")
"""The roles of the rows that count the documents which a derived form brought in."""

_KEY, _SUMS = ["item_id", "role", "alias"], ["documents", "added_so", "added_sro"]
_OF_FORMS = f"({one_of('role', FORM_ROLES)})"
_ROWS_AT_ONCE = 1_000_000
# An alias dominates a count if over this share of it would go with the alias. A few documents prove little.
DOMINANT_SHARE, _FEWEST_ADDED = 0.5, 5


class Additions(NamedTuple):
    rows: pa.Table
    """The sums for each item and alias, with the item's `lexical_so` and whether the alias `dominates` it."""
    unknown: list[str]
    """The items that were found in a scan which did not record what aliases add. They have no rows."""


def additions_in(store: Store, shards: Sequence[str], counts: pa.Table, where: str = "true") -> Additions:
    """Sums what each alias adds in these shards. `counts` has `item_id` and `lexical_so` for the facts with aliases."""
    rows = _summed(store, f"{one_of('shard', shards)} AND (role IS NULL OR NOT {_OF_FORMS}) AND {where}")
    recorded = rows.filter(pc.is_null(rows["alias"]))
    documents = recorded["documents"].take(pc.index_in(counts["item_id"], recorded["item_id"]))
    # If a scan left no rows, the documents that were recorded fall short of the count.
    is_known = pc.equal(pc.fill_null(documents, 0), pc.fill_null(counts["lexical_so"], 0))
    rows = rows.join(counts.select(["item_id", "lexical_so"]).filter(is_known), "item_id", join_type="inner")
    is_most = pc.greater(rows["added_so"], pc.multiply(rows["lexical_so"].cast(pa.float64()), DOMINANT_SHARE))
    dominates = pc.and_(pc.and_(is_most, pc.greater_equal(rows["added_so"], _FEWEST_ADDED)), pc.is_valid(rows["alias"]))
    order = [("added_so", "descending"), ("documents", "descending"), *((name, "ascending") for name in _KEY)]
    return Additions(
        rows.append_column("dominates", dominates).sort_by(order),
        counts["item_id"].filter(pc.invert(is_known)).to_pylist(),
    )


def forms_in(store: Store, shards: Sequence[str], where: str) -> pa.Table:
    """The `documents` beyond `lexical_so` that each derived form of a name brought in, the most first."""
    rows = _summed(store, f"{one_of('shard', shards)} AND {_OF_FORMS} AND {where}")
    return rows.sort_by([("documents", "descending"), *((name, "ascending") for name in _KEY)])


def _summed(store: Store, where: str) -> pa.Table:
    """Sums the rows for each item and alias while it reads them, since the table grows with the number of shards."""
    schema = pa.schema([SCHEMAS["alias_counts"].field(name) for name in (*_KEY, *_SUMS)])

    def total(parts: list[pa.Table]) -> pa.Table:
        sums = pa.concat_tables(parts).group_by(_KEY).aggregate([(name, "sum") for name in _SUMS])
        return sums.select([*_KEY, *(f"{name}_sum" for name in _SUMS)]).rename_columns(schema.names)

    parts, waiting = [schema.empty_table()], 0
    if store.exists("alias_counts"):
        for batch in pa.RecordBatchReader.from_stream(store.open("alias_counts").scan(schema.names, where)):
            parts.append(pa.table(batch).cast(schema))
            if (waiting := waiting + len(batch)) >= max(_ROWS_AT_ONCE, len(parts[0])):
                parts, waiting = [total(parts)], 0
    return total(parts)
