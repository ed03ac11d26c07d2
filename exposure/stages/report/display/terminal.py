"""Prints the summary, and other small tables, in a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table

from exposure.estimates import no_estimate, percent
from exposure.stages.report.display import tables
from exposure.stages.report.display.broken_models import without_broken_models
from exposure.stages.report.display.figures import NAMES, share
from exposure.stages.report.display.protocols import title_of
from exposure.stages.report.display.summary import Summary
from exposure.stages.report.display.tables import Cells, as_text
from exposure.stages.report.statistics.baselines import BASELINES
from exposure.terminal import print_table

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
