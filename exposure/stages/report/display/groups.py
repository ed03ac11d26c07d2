"""Writes what the report and `verify` say about the groups of `corpus.group_by`."""

from collections.abc import Iterator, Mapping, Sequence

from exposure.stages.verify.groups import NO_VALUE, GroupsSummary

Rows = Sequence[Mapping[str, object]]


def group_tables(groups: Sequence[GroupsSummary]) -> list[tuple[str, str, Rows]]:
    return [
        ("groups", "Documents and support in each group", [row for each in groups for row in _groups(each)]),
        (
            "filters",
            "The items that a stricter filter would lose",
            [row for each in groups for row in _thresholds(each)],
        ),
    ]


def group_notes(groups: Sequence[GroupsSummary]) -> Iterator[str]:
    if groups:
        yield (
            "A group's documents with both names are counted exactly. Its support is an estimate, which takes a "
            "document that was not read to be like the item's others in its band. In a group, each document counts "
            "once, whatever its epochs."
        )
    for each in groups:
        if each["thresholds"] and not each["groups"][-1]["value"]:
            yield f"{each['groups'][-1]['documents']:,} documents have no {each['group_by']}. Every filter keeps them."
        if each["values"] > len(each["groups"]):
            yield (
                f"{each['group_by']} has {each['values']:,} values, and the report lists the {len(each['groups'])} "
                "largest groups. The table group_support has all. A score needs rounding, as in round(score,1)."
            )


def _groups(summary: GroupsSummary) -> Iterator[Mapping[str, object]]:
    for each in summary["groups"]:
        cells = {"group_by": summary["group_by"], **each, "value": each["value"] or NO_VALUE}
        renamed = {"lost": "lost_without_it", "perhaps_lost": "perhaps_lost_without_it"}
        yield {renamed.get(name, name): cell for name, cell in cells.items()}


def _thresholds(summary: GroupsSummary) -> Iterator[Mapping[str, object]]:
    for each in summary["thresholds"]:
        yield {
            "group_by": summary["group_by"],
            "at_least": each["at_least"],
            "documents_kept": each["documents"],
            "support_kept": each["support"],
            "items_kept": summary["items_stated"] - each["lost"] - each["perhaps_lost"],
            "items_lost": each["lost"],
            "items_perhaps_lost": each["perhaps_lost"],
        }
