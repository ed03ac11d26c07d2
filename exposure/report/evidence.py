"""Prints one item's counts and passages in a terminal, for `exposure evidence`."""

import re
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from exposure.rows import EvidenceRow, ItemRow, SupportRow

# Corpus text must not reach a terminal as escape sequences.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_evidence(item: ItemRow, counts: SupportRow, passages: Sequence[EvidenceRow], shards: int) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if item["subject"] is None:
        title = [item["question"], *item["answers"][:3]]
        documents = {"answer, in a relevant passage": (counts["lexical_so"], counts["distinct_lexical_so"])}
    else:
        title = [item["subject"], item["relation"], item["object"]]
        documents = {
            "subject": (counts["subject_frequency"], counts["distinct_subject_frequency"]),
            "object": (counts["object_frequency"], counts["distinct_object_frequency"]),
            "both names (S-O)": (counts["lexical_so"], counts["distinct_lexical_so"]),
            "and a cue (S-R-O)": (counts["lexical_sro"], counts["distinct_lexical_sro"]),
        }
    console.print(_safe(" | ".join(title)), style="bold")
    sites = "" if counts["sites"] is None else f"; both names on {counts['sites']:,} sites"
    console.print(_safe(f"item {item['item_id']}; {shards:,} shards{sites}"))
    table = Table("", Column("documents", justify="right"), Column("distinct", justify="right"), box=box.SIMPLE_HEAD)
    for label, numbers in documents.items():
        table.add_row(label, *map(_number, numbers))
    table.add_row(
        "support (95%)",
        _with_bounds(counts["support"], counts["support_low"], counts["support_high"]),
        _with_bounds(counts["distinct_support"], counts["distinct_support_low"], counts["distinct_support_high"]),
    )
    table.add_row("strength", _number(counts["support_strength"]), _number(counts["distinct_support_strength"]))
    console.print(table)
    flagged = {"Too common to mean much": counts["common_names"], "Not searched for": counts["ignored_names"]}
    for label, names in flagged.items():
        if names:
            console.print(_safe(f"{label}: {', '.join(names)}"))
    for row in passages:
        verdict = {True: "states it", False: "does not state it", None: "no verdict"}[row["supported"]]
        why = row["reason"] or f"{row['score']:.2f}"
        console.print(_safe(f"{verdict} ({why}), {row['doc_id']}"), style="green" if row["supported"] else "red")
        console.print(_highlighted(row, brackets=console.color_system is None), end="\n\n")


def _highlighted(row: EvidenceRow, brackets: bool) -> Text:
    """Marks the two names in colour, and with `brackets` also as [[name]], for output that has no colour."""
    passage, text, position = _safe(row["passage"] or ""), Text(), 0
    names = [
        (row["subject_start"], row["subject_end"], "bold cyan"),
        (row["object_start"], row["object_end"], "bold yellow"),
    ]
    found = [(start, end, style) for start, end, style in names if passage and start is not None and end is not None]
    for start, end, style in sorted(found):
        text.append(passage[position:start])
        text.append(f"[[{passage[start:end]}]]" if brackets else passage[start:end], style)
        position = end
    return text.append(passage[position:])


def _with_bounds(*numbers: float | None) -> str:
    value, low, high = map(_number, numbers)
    return value if low == high else f"{value} ({low} to {high})"


def _number(value: float | None) -> str:
    return "unknown" if value is None else f"{value:,.1f}".removesuffix(".0")


def _safe(text: str) -> str:
    return _CONTROL.sub(" ", text)
