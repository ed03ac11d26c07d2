"""The report's figures on the groups of `corpus.group_by`, and its list of the items that a filter would lose."""

from collections.abc import Iterator, Sequence

from exposure.sheets import as_csv
from exposure.stages.verify import ShardSet
from exposure.stages.verify.groups import GroupsSummary, cells_of, highest_groups
from exposure.store.records import Finished
from exposure.store.study import Study

_ITEM = ["item_id", "subject", "relation", "object", "question"]
_COLUMNS = ["group_by", *_ITEM, "support", "stated_up_to", "perhaps_stated_up_to"]


def grouped_by(chosen: ShardSet, records: Finished) -> list[str]:
    """Groups are measured in the shards of `verify`, and would not fit a report on others."""
    return records["count"].group_by if "verify" in records and chosen.name is None else []


def note_on_other_shards(chosen: ShardSet, records: Finished) -> Iterator[str]:
    if chosen.name is not None and records["count"].group_by:
        yield "The groups of corpus.group_by are left out. To have them, first run verify on this report's shards."


def items_at_risk(study: Study, groups: Sequence[GroupsSummary]) -> dict[str, bytes]:
    """Lists each item with the strictest filter that still keeps a statement of it, if there is a stricter one."""
    rows = []
    if ordered := [each for each in groups if each["thresholds"]]:
        items = study.store.read("items", _ITEM).join(study.store.read("support", ["item_id", "support"]), "item_id")
        described = {row["item_id"]: row for row in items.to_pylist()}
    for each in ordered:
        entry, values = each["group_by"], [group["value"] for group in each["groups"]]
        highest = highest_groups(cells_of(study.store, entry, "value", values), values)
        strictest = len(each["thresholds"]) - 1
        at_risk = highest[highest["stated"] < strictest].sort_values(["stated", "perhaps_stated"], kind="stable")
        for item_id, stated, perhaps in at_risk.itertuples():
            limits = {"stated_up_to": values[stated], "perhaps_stated_up_to": values[min(perhaps, strictest)]}
            rows.append({"group_by": entry, **described[item_id], **limits})
    return {"tables/lost_items.csv": as_csv(_COLUMNS, rows)} if ordered else {}
