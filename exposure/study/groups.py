"""Reads the tables of `corpus.group_by`, for `verify` and the report."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from exposure.analysis.groups import GroupsSummary, shown_groups, summarise
from exposure.store.tables import Store, one_of


def sizes_of(store: Store, entry: str) -> pd.DataFrame:
    return store.read("groups", ["value", "documents"], one_of("group_by", [entry])).to_pandas()


def cells_of(store: Store, entry: str, column: str, values: Sequence[str]) -> pd.DataFrame:
    """The rows of `group_support` that have one of these values in `column`. All its rows may not fit in memory."""
    rows = store.read("group_support", where=f"{one_of('group_by', [entry])} AND {one_of(column, values)}")
    return _as_frame(rows.sort_by([("item_id", "ascending"), ("value", "ascending")]))


def summarise_groups(store: Store, entries: Sequence[str]) -> list[GroupsSummary]:
    if not entries:
        return []
    totals = store.read("support", ["item_id", "lexical_so", "co_mentions", "verified", "supported", "support"])
    totals = _as_frame(totals.sort_by("item_id"))
    found = []
    for entry in entries:
        if len(sizes := sizes_of(store, entry)):
            cells = cells_of(store, entry, "value", shown_groups(sizes)[0]["value"].tolist())
            found.append(summarise(entry, sizes, cells, totals))
    return found


def _as_frame(rows: pa.Table) -> pd.DataFrame:
    """Counts in a table of format 2 come from a search for the exact names alone."""
    frame = rows.to_pandas()
    return frame.fillna({"co_mentions": frame["lexical_so"]})
