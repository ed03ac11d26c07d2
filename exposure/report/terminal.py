"""Prints the summary, and other small tables, in a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from exposure.analysis.baselines import BASELINES
from exposure.analysis.intervals import Estimate, no_estimate
from exposure.report import tables
from exposure.report.broken_models import without_broken_models
from exposure.report.figures import NAMES, percent, probability, share
from exposure.report.protocols import title_of
from exposure.report.summary import Summary
from exposure.report.tables import Cells, as_text

_BASELINES = {"chance": "chance", "commonest_answer": "commonest"}


def print_summary(summary: Summary) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    for model in without_broken_models(summary)["models"]:
        leading, overall = model["leading_confidence"], model["overall"]
        baselines = {name: title for name, title in _BASELINES.items() if dict(overall)[name] != no_estimate(0)}
        headings = ["support", "n", "right", "accuracy (95%)", *baselines.values()]
        headings += [NAMES[leading]] if leading else []
        table = Table(
            *(Column(heading, justify="right", no_wrap=heading == "accuracy (95%)") for heading in headings),
            box=box.SIMPLE_HEAD,
            pad_edge=False,
            collapse_padding=True,
        )
        for row in (*model["strata"], model["overall"]):
            figures = [percent(row["accuracy"]), *(as_text(name, dict(row)[name]) for name in baselines)]
            figures += [share(row["confidence"][leading]["mean"])] if leading else []
            table.add_row(row["stratum"], f"{row['n']:,}", f"{row['correct']:,}", *figures)
        console.print(f"\n{title_of(model)}", table)
        if len(model["variants"]) > 1:
            columns = ("kind", "condition", "protocol", "n", "accuracy", *BASELINES)
            variants: Sequence[Cells] = model["variants"]
            _print_figures([{name: row[name] for name in columns} for row in variants])
        if model["nanoknow"]["buckets"] and summary["corpus"] and summary["corpus"]["source"] == "qrels":
            _print_figures(model["nanoknow"]["splits"])
    for note in summary["notes"]:
        console.print(note, soft_wrap=True)
    # Warnings come last, where they are still on the screen when the command ends.
    of_languages = summary["languages"]["warnings"] if "languages" in summary else []
    for message in of_languages + (summary["aliases"]["warnings"] if summary["aliases"] else []):
        console.print(f"\nWarning: {message}", style="yellow", soft_wrap=True)
    for warning in summary["warnings"]:
        console.print(f"\nWarning: {warning['message']}", style="bold red", soft_wrap=True)
        console.print(warning["advice"], soft_wrap=True)


def _print_figures(rows: Sequence[Cells]) -> None:
    shown = tables.for_reading(tables.Table("", "", list(rows))).rows
    print_table("", [{_BASELINES.get(name, name): as_text(name, cell) for name, cell in row.items()} for row in shown])


def print_estimates(title: str, rows: Mapping[str, Mapping[str, Estimate]]) -> None:
    """Prints one line for each entry of `rows`, which must all have the same measures."""
    measures = next(iter(rows.values()))
    table = Table("", *(f"{measure} (95%)" for measure in measures), box=box.SIMPLE_HEAD, pad_edge=False)
    for name, figures in rows.items():
        table.add_row(name, *(f"{probability(each)}, n={each['n']:,}" for each in figures.values()))
    Console(markup=False, highlight=False, emoji=False, width=160).print(title, table)


def print_table(title: str, rows: Sequence[Cells]) -> None:
    first, *others = (name.replace("_", " ") for name in rows[0])
    table = Table(first, *(Column(name, justify="right") for name in others), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*map(_cell, row.values()))
    Console(markup=False, highlight=False, emoji=False).print(title, table)


def _cell(value: Any) -> Any:
    return f"{value:,.3f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value
