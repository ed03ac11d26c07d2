"""Writes what the report and `verify` say about the groups of `corpus.group_by`."""

from collections.abc import Iterator, Mapping, Sequence

from exposure.analysis.groups import GroupsSummary, Losses

Rows = Sequence[Mapping[str, object]]
NO_VALUE = "(none)"
_MOST_TOLD = 5


def group_tables(groups: Sequence[GroupsSummary]) -> list[tuple[str, str, Rows]]:
    return [
        ("groups", "Documents and support in each group", [row for each in groups for row in _groups(each)]),
        (
            "filters",
            "The items that a stricter filter would lose",
            [row for each in groups for row in _thresholds(each)],
        ),
    ]


def group_findings(summary: GroupsSummary) -> Iterator[str]:
    name, items, thresholds = summary["group_by"], summary["items_stated"], summary["thresholds"]
    richest = max(summary["groups"], key=lambda each: each["support"])
    if not items or not richest["support"]:
        yield f"The documents lie in {summary['values']:,} groups. No statement was found in those that are listed."
        return
    yield (
        f"The documents lie in {summary['values']:,} groups. {richest['value'] or NO_VALUE} holds "
        f"{richest['documents'] / summary['documents']:.1%} of the documents and gives "
        f"{richest['support'] / summary['support']:.1%} of the support. Leaving it out {_losses(richest, items)}."
    )
    stricter = [each for each in thresholds if each["documents"] < summary["documents"]]
    for each in stricter[:: -(-len(stricter) // _MOST_TOLD) or 1]:
        yield (
            f"Keeping only {name} from {each['at_least']} keeps {each['documents'] / summary['documents']:.1%} of the "
            f"documents and {each['support'] / summary['support']:.1%} of the support. It {_losses(each, items)}."
        )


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


def _losses(losses: Losses, items: int) -> str:
    perhaps = f", and perhaps {losses['perhaps_lost']:,} more that have unread documents left"
    return f"loses {losses['lost']:,} of the {items:,} items with a statement{perhaps * bool(losses['perhaps_lost'])}"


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
