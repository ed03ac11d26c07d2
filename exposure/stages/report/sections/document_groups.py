"""The groups of `corpus.group_by`: the support that each gives, and the items that a stricter filter would lose."""

from collections.abc import Iterator

from exposure.sheets import as_csv
from exposure.stages.report.context import Models
from exposure.stages.report.sections import Section, extra_file, finding, note, summary_key, table
from exposure.stages.report.tables import PARTS_OF_THE_CORPUS, Cells
from exposure.stages.verify import (
    NO_VALUE,
    GroupsSummary,
    cells_of,
    group_findings,
    highest_groups,
    summarise_groups,
)

_ITEM = ["item_id", "subject", "relation", "object", "question"]
_COLUMNS = ["group_by", *_ITEM, "support", "stated_up_to", "perhaps_stated_up_to"]
_RENAMED = {"lost": "lost_without_it", "perhaps_lost": "perhaps_lost_without_it"}


class DocumentGroups(Section):
    @property
    def entries(self) -> list[str]:
        """The entries of `corpus.group_by`. They are measured in the shards of `verify`, and would not fit others."""
        context = self.context
        return context.records["count"].group_by if context.has_support and context.is_on_verified_shards else []

    @summary_key("groups", order=80)
    def figures(self) -> list[GroupsSummary]:
        return summarise_groups(self.context.store, self.entries)

    @finding(order=50)
    def richest_groups(self, models: Models) -> Iterator[tuple[str, Iterator[str]]]:
        return ((f"Documents by {each['group_by']}", group_findings(each)) for each in self.figures())

    @note(order=100)
    def how_groups_are_measured(self) -> Iterator[str]:
        if self.figures():
            yield (
                "A group's documents with both names are counted exactly. Its support is an estimate, which takes a "
                "document that was not read to be like the item's others in its band. In a group, each document counts "
                "once, whatever its epochs."
            )
        for each in self.figures():
            entry, groups = each["group_by"], each["groups"]
            if each["thresholds"] and not groups[-1]["value"]:
                yield f"{groups[-1]['documents']:,} documents have no {entry}. Every filter keeps them."
            if each["values"] > len(groups):
                yield (
                    f"{entry} has {each['values']:,} values, and the report lists the {len(groups)} largest groups. "
                    "The table group_support has all. A score needs rounding, as in round(score,1)."
                )

    @note(order=130)
    def other_shards(self) -> Iterator[str]:
        if not self.context.is_on_verified_shards and self.context.records["count"].group_by:
            yield "The groups of corpus.group_by are left out. To have them, first run verify on this report's shards."

    @table("groups", "Documents and support in each group", PARTS_OF_THE_CORPUS, order=520)
    def group_rows(self, models: Models) -> Iterator[Cells]:
        for each in self.figures():
            for group in each["groups"]:
                cells = {"group_by": each["group_by"], **group, "value": group["value"] or NO_VALUE}
                yield {_RENAMED.get(name, name): cell for name, cell in cells.items()}

    @table("filters", "The items that a stricter filter would lose", PARTS_OF_THE_CORPUS, order=530)
    def filter_rows(self, models: Models) -> Iterator[Cells]:
        for each in self.figures():
            for threshold in each["thresholds"]:
                yield {
                    "group_by": each["group_by"],
                    "at_least": threshold["at_least"],
                    "documents_kept": threshold["documents"],
                    "support_kept": threshold["support"],
                    "items_kept": each["items_stated"] - threshold["lost"] - threshold["perhaps_lost"],
                    "items_lost": threshold["lost"],
                    "items_perhaps_lost": threshold["perhaps_lost"],
                }

    @extra_file("tables/lost_items.csv")
    def lost_items(self) -> bytes | None:
        """Lists each item with the strictest filter that still keeps a statement of it, if there is a stricter one."""
        if not (ordered := [each for each in self.figures() if each["thresholds"]]):
            return None
        store, rows = self.context.store, []
        items = store.read("items", _ITEM).join(store.read("support", ["item_id", "support"]), "item_id")
        described = {row["item_id"]: row for row in items.to_pylist()}
        for each in ordered:
            entry, values = each["group_by"], [group["value"] for group in each["groups"]]
            highest = highest_groups(cells_of(store, entry, "value", values), values)
            strictest = len(each["thresholds"]) - 1
            at_risk = highest[highest["stated"] < strictest].sort_values(["stated", "perhaps_stated"], kind="stable")
            for item_id, stated, perhaps in at_risk.itertuples():
                limits = {"stated_up_to": values[stated], "perhaps_stated_up_to": values[min(perhaps, strictest)]}
                rows.append({"group_by": entry, **described[item_id], **limits})
        return as_csv(_COLUMNS, rows)
