"""One fact's counts and passages, in a terminal."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

# Corpus text must not reach a terminal as escape sequences.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_COUNTS = {
    "subject_frequency": "subject",
    "object_frequency": "object",
    "lexical_so": "both names (S-O)",
    "lexical_sro": "and a cue (S-R-O)",
}


def print_evidence(
    item: Mapping[str, Any], counts: Mapping[str, Any], passages: Sequence[Mapping[str, Any]], shards: int
) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    is_fact = item["subject"] is not None
    title = [item["subject"], item["relation"], item["object"]] if is_fact else [item["question"], *item["answers"][:3]]
    console.print(_safe(" | ".join(title)), style="bold")
    sites = "" if counts["sites"] is None else f"; both names on {counts['sites']:,} sites"
    console.print(_safe(f"item {item['item_id']}; {shards:,} shards{sites}"))
    table = Table("", Column("documents", justify="right"), Column("distinct", justify="right"), box=box.SIMPLE_HEAD)
    for column, label in (_COUNTS if is_fact else {"lexical_so": "answer, in a relevant passage"}).items():
        table.add_row(label, _number(counts[column]), _number(counts[f"distinct_{column}"]))
    table.add_row("support (95%)", _support(counts, ""), _support(counts, "distinct_"))
    table.add_row("strength", _number(counts["support_strength"]), _number(counts["distinct_support_strength"]))
    console.print(table)
    for column, label in (("common_names", "Too common to mean much"), ("ignored_names", "Not searched for")):
        if counts[column]:
            console.print(_safe(f"{label}: {', '.join(counts[column])}"))
    for row in passages:
        verdict = {True: "states it", False: "does not state it", None: "no verdict"}[row["supported"]]
        why = row["reason"] or f"{row['score']:.2f}"
        console.print(_safe(f"{verdict} ({why}), {row['doc_id']}"), style="green" if row["supported"] else "red")
        console.print(_highlighted(row, brackets=console.color_system is None), end="\n\n")


def _highlighted(row: Mapping[str, Any], brackets: bool) -> Text:
    passage, text, position = _safe(row["passage"] or ""), Text(), 0
    names = [
        (row["subject_start"], row["subject_end"], "bold cyan"),
        (row["object_start"], row["object_end"], "bold yellow"),
    ]
    for start, end, style in sorted(name for name in names if passage and name[0] is not None):
        text.append(passage[position:start])
        text.append(f"[[{passage[start:end]}]]" if brackets else passage[start:end], style)
        position = end
    return text.append(passage[position:])


def _support(counts: Mapping[str, Any], prefix: str) -> str:
    value, low, high = (_number(counts[f"{prefix}support{end}"]) for end in ("", "_low", "_high"))
    return value if low == high else f"{value} ({low} to {high})"


def _number(value: float | None) -> str:
    return "unknown" if value is None else f"{value:,.1f}".removesuffix(".0")


def _safe(text: str) -> str:
    return _CONTROL.sub(" ", text)
