"""Draws the report's plots at the width of a paper's column.

A section gives the points of a `Chart`, which are both drawn and saved as the plot's data. A point with too little
data keeps its place on the axis and is not drawn. For a plot of another form, a section gives its own `Drawing`.
"""

import io
import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from exposure.estimates import Estimate
from exposure.sheets import as_csv
from exposure.stages.report.context import Model, Models
from exposure.stages.report.resampling import Baselines
from exposure.stages.report.wording import BASELINE_NAMES

# This is the column of ICML's template, in inches. Those of ACL and IEEE are within 8% of it.
COLUMN_WIDTH = 3.25
# Maths is off, since a model's name may hold dollar signs. The fixed salt makes the same data give the same SVG.
_STYLE: Any = {"text.parse_math": False, "svg.hashsalt": "exposure", "pdf.fonttype": 42, "font.size": 8}
_STYLE |= {"axes.titlesize": 8, "xtick.labelsize": 7, "ytick.labelsize": 7, "legend.fontsize": 7, "lines.linewidth": 1}
# Models differ in marker as well as colour, for papers that are printed in grey.
_MARKERS = "os^Dv<>PXh"
_DASHES = {"chance": ":", "commonest_answer": "--"}
_LONGEST_NAME, _LETTERS_ON_AN_AXIS = 44, 42


class Plot(NamedTuple):
    name: str
    caption: str
    files: dict[str, bytes]
    """Its PDF, its SVG and its data as CSV, by the ending of the file's name."""


class Drawing(NamedTuple):
    caption: str
    draw: Callable[[], Figure]
    data: bytes
    """What is drawn, as CSV."""

    def saved_as(self, name: str) -> Plot:
        """Draws the figure in the report's style, and saves it in each format."""
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            svg = _saved(figure := self.draw(), "svg")
            # The first saving has placed everything, and placing takes longer than drawing.
            figure.set_layout_engine(None)
            return Plot(name, self.caption, {"pdf": _saved(figure, "pdf"), "svg": svg, "csv": self.data})


class Point(NamedTuple):
    panel: str
    model: str
    series: str
    """The name of the figure, such as `accuracy`, or of one of its baselines."""
    x: str | float
    y: Estimate


class Chart(NamedTuple):
    caption: str
    x_label: str
    y_label: str
    points: list[Point]
    style: Literal["categories", "diagonal", "band"] = "categories"
    level: float | None = None
    """The height of a line that marks no effect."""

    def drawing(self, models: Sequence[str]) -> Drawing | None:
        """`models` names all that are plotted anywhere, so that each has the same colour in every plot."""
        rows = [point._asdict() | dict(point.y) for point in self.points]
        data = as_csv(("panel", "model", "series", "x", "value", "low", "high", "n"), rows)
        return Drawing(self.caption, lambda: _figure(self, models), data) if rows else None


def with_baselines(panel: str, model: Model, x: str, accuracy: Estimate, row: Baselines) -> Iterator[Point]:
    yield Point(panel, model.name, "accuracy", x, accuracy)
    for name, baseline in (("chance", row["chance"]), ("commonest_answer", row["commonest_answer"])):
        if baseline["n"]:
            yield Point(panel, model.name, name, x, baseline)


def support_label(models: Models) -> str:
    has_repeats = any(model.reading for model in models)
    return "Support, counted with repeats" if has_repeats else "Documents that state the fact"


def look_of(number: int) -> dict[str, Any]:
    return {"color": f"C{number}", "marker": _MARKERS[number % len(_MARKERS)], "markersize": 3}


def _figure(chart: Chart, models: Sequence[str]) -> Figure:
    panels = list(dict.fromkeys(point.panel for point in chart.points))
    categories = list(dict.fromkeys(point.x for point in chart.points if isinstance(point.x, str)))
    longest = max(map(len, categories), default=0) + 1
    columns = 2 if len(panels) > 1 and longest * len(categories) <= _LETTERS_ON_AN_AXIS // 3 else 1
    rows, is_slanted = math.ceil(len(panels) / columns), longest * len(categories) > _LETTERS_ON_AN_AXIS
    keys = _keys(chart, models)
    height = 0.45 + rows * (1.45 if len(panels) > 1 else 1.7) + 0.25 * is_slanted + 0.15 * len(keys)
    figure = Figure(figsize=(COLUMN_WIDTH, height), layout="constrained")
    for number, panel in enumerate(panels):
        axes = figure.add_subplot(rows, columns, number + 1)
        _draw(axes, chart, [point for point in chart.points if point.panel == panel], models, categories)
        is_lowest = number + columns >= len(panels)
        axes.set(
            title=panel[:_LONGEST_NAME],
            xlabel=chart.x_label * is_lowest,
            ylabel=chart.y_label * (number % columns == 0),
        )
        if categories:
            slant: Any = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if is_slanted else {}
            axes.set_xticks(range(len(categories)), categories, **slant)
        axes.tick_params(labelbottom=is_lowest, labelleft=number % columns == 0)
    figure.legend(*zip(*keys, strict=True), loc="outside lower center", frameon=False, labelspacing=0.3)
    return figure


def _keys(chart: Chart, models: Sequence[str]) -> list[tuple[Line2D, str]]:
    shown, series = {point.model for point in chart.points}, {point.series for point in chart.points}
    keys = [
        (
            Line2D([], [], linestyle="", **look_of(number)),
            name if len(name) <= _LONGEST_NAME else f"…{name[-_LONGEST_NAME:]}",
        )
        for number, name in enumerate(models)
        if name in shown
    ]
    return keys + [
        (Line2D([], [], color="0.4", linestyle=dashes), BASELINE_NAMES[name])
        for name, dashes in _DASHES.items()
        if name in series
    ]


def _draw(axes: Any, chart: Chart, points: Sequence[Point], models: Sequence[str], categories: Sequence[str]) -> None:
    lines: dict[tuple[int, str], list[Point]] = defaultdict(list)
    for point in points:
        if point.y["value"] is not None:
            lines[models.index(point.model), point.series].append(point)
    step = min(0.15, 0.7 / len(models))
    for (number, series), own in lines.items():
        look, shift = look_of(number), (number - (len(models) - 1) / 2) * step
        x = np.array([categories.index(each.x) + shift if isinstance(each.x, str) else each.x for each in own])
        y, low, high = np.array([(each.y["value"], each.y["low"], each.y["high"]) for each in own]).T
        if dashes := _DASHES.get(series):
            axes.hlines(y, x - 0.3, x + 0.3, colors=look["color"], linestyles=dashes, linewidth=0.8, alpha=0.7)
        elif chart.style == "band":
            axes.plot(x, y, **look | {"markersize": 2})
            axes.fill_between(x, low, high, color=look["color"], alpha=0.15, linewidth=0)
        else:
            axes.errorbar(x, y, np.abs([low - y, high - y]), linestyle="" if categories else "-", capsize=1.5, **look)
    if chart.style == "diagonal":
        axes.plot([0, 1], [0, 1], color="0.8", zorder=0)
    if chart.level is not None:
        axes.axhline(chart.level, color="0.6", zorder=0)
    lowest = min((point.y["low"] or 0 for point in points), default=0)
    axes.set(xlim=(-0.5, len(categories) - 0.5) if categories else (-0.03, 1.03), ylim=(min(lowest, 0) - 0.03, 1.03))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)


def _saved(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=kind, metadata={"Date" if kind == "svg" else "CreationDate": None})
    return image.getvalue()
