"""Draws the report's plots: for a paper at the width of a column, and for the page as tiles of one size.

A section gives the points of a `Chart`, which are both drawn and saved as the plot's data. A point with too little
data keeps its place on a paper's axis, and is left off the page. For another form, a section gives its own `Drawing`.
"""

import io
import math
import textwrap
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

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
_MARKERS, _SIGNS = "os^Dv<>PXh", "●■▲◆▼◀▶✚✖⬢"
_COLOURS = [
    *("#0b5cad", "#d9730d", "#1a7f37", "#b42318", "#8250df"),
    *("#8c564b", "#bf3989", "#59636e", "#9a8700", "#1b8a9c"),
]
_DASHES = {"chance": ":", "commonest_answer": "--"}
_LONGEST_NAME, _LETTERS_ON_AN_AXIS = 44, 42

# A tile's text stays text, so that the browser sets it in the page's type, in any script.
_TILE_STYLE: Any = {"svg.fonttype": "none", "font.size": 9, "xtick.labelsize": 8.5, "ytick.labelsize": 8.5}
_TILE_STYLE |= dict.fromkeys(("axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), "#59636e")
_TILE_STYLE |= dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), "#d8dee4") | {"lines.linewidth": 1.2}
_TILE_TYPE = b"<style>text { font-family: system-ui, sans-serif !important }</style></svg>"
_TILE_SIZE, _TILE_AXES, _LETTERS_ON_A_TILE = (3.7, 2.6), (0.185, 0.19, 0.77, 0.775), 38


class Tile(NamedTuple):
    """One panel of a plot, as the page shows it."""

    title: str
    caption: str
    plot: str
    svg: bytes
    baselines: Sequence[str]


class Plot(NamedTuple):
    name: str
    files: dict[str, bytes]
    """Its PDF, its SVG and its data as CSV, by the ending of the file's name."""
    tiles: list[Tile]


class Panel(NamedTuple):
    title: str
    draw: Callable[[Any], None]
    """Draws the panel on a tile's axes."""
    baselines: Sequence[str] = ()


class Drawing(NamedTuple):
    caption: str
    draw: Callable[[], Figure]
    data: bytes
    """What is drawn, as CSV."""
    panels: list[Panel]
    """The panels that have something to show, for the page."""

    def saved_as(self, name: str) -> Plot:
        """Draws the figure in the report's style, and saves it in each format."""
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            svg = _saved(figure := self.draw(), "svg")
            # The first saving has placed everything, and placing takes longer than drawing.
            figure.set_layout_engine(None)
            files = {"pdf": _saved(figure, "pdf"), "svg": svg, "csv": self.data}
            tiles = [Tile(each.title, self.caption, name, _as_tile(each), each.baselines) for each in self.panels]
            return Plot(name, files, tiles)


class Point(NamedTuple):
    panel: str
    model: str
    series: str
    """The name of the figure, such as `accuracy`, or of one of its baselines."""
    x: str | float
    y: Estimate


class Chart(NamedTuple):
    title: str
    """The title of each panel on the page, in which `{}` stands for the panel's name."""
    caption: str
    x_label: str
    y_label: str
    points: list[Point]
    style: Literal["categories", "diagonal", "band"] = "categories"
    level: float | None = None
    """The height of a line that marks no effect."""
    labels: Mapping[str, str] = MappingProxyType({})
    """The reader's words for panels and categories whose names in the data are technical."""
    is_share: bool = True

    def drawing(self, models: Sequence[str]) -> Drawing | None:
        """`models` names all that are plotted anywhere, so that each has the same colour in every plot."""
        rows = [point._asdict() | dict(point.y) for point in self.points]
        data = as_csv(("panel", "model", "series", "x", "value", "low", "high", "n"), rows)
        chart = self._replace(points=[self._labelled(point) for point in self.points])
        return Drawing(self.caption, lambda: _figure(chart, models), data, _panels(chart, models)) if rows else None

    def _labelled(self, point: Point) -> Point:
        x = self.labels.get(point.x, point.x) if isinstance(point.x, str) else point.x
        return point._replace(panel=self.labels.get(point.panel, point.panel), x=x)


def with_baselines(panel: str, model: Model, x: str, accuracy: Estimate, row: Baselines) -> Iterator[Point]:
    yield Point(panel, model.name, "accuracy", x, accuracy)
    for name, baseline in (("chance", row["chance"]), ("commonest_answer", row["commonest_answer"])):
        if baseline["n"]:
            yield Point(panel, model.name, name, x, baseline)


def support_label(models: Models) -> str:
    has_repeats = any(model.reading for model in models)
    return "Support, counted with repeats" if has_repeats else "Documents that state the fact"


def look_of(number: int) -> dict[str, Any]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)], "markersize": 3}


def legend_of(models: Sequence[str]) -> list[tuple[str, str, str]]:
    """Each model's name, colour and marker, for a legend in text."""
    return list(zip(models, _COLOURS, _SIGNS, strict=False))


def _categories(points: Sequence[Point]) -> list[str]:
    return list(dict.fromkeys(point.x for point in points if isinstance(point.x, str)))


def _panels(chart: Chart, models: Sequence[str]) -> list[Panel]:
    """Leaves out the categories with no figure, and the panels with too few points to compare."""
    drawn = [point for point in chart.points if point.y["value"] is not None and point.series not in _DASHES]
    filled = set(_categories(drawn))
    categories, panels = [each for each in _categories(chart.points) if each in filled], []
    for name in (panel for panel, count in Counter(point.panel for point in drawn).items() if count > 1):
        own = [each for each in chart.points if each.panel == name and (each.x in filled or not filled)]
        series = {point.series for point in own if point.y["value"] is not None}
        draw = partial(_draw_tile, chart=chart, points=own, models=models, categories=categories)
        panels.append(Panel(chart.title.format(name), draw, [each for each in _DASHES if each in series]))
    return panels


def _as_tile(panel: Panel) -> bytes:
    with matplotlib.rc_context(_TILE_STYLE):
        figure = Figure(figsize=_TILE_SIZE)
        panel.draw(figure.add_axes(_TILE_AXES))
        return _saved(figure, "svg").replace(b"</svg>", _TILE_TYPE)


def _draw_tile(
    axes: Any, chart: Chart, points: Sequence[Point], models: Sequence[str], categories: Sequence[str]
) -> None:
    _draw(axes, chart, points, models, categories)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    if chart.is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if categories:
        _name_categories(axes, categories, _LETTERS_ON_A_TILE)
    else:
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for line in axes.lines:
        line.set_markersize(line.get_markersize() * 1.4)


def _name_categories(axes: Any, categories: Sequence[str], letters: int) -> None:
    """Breaks long names between their words, and sets all smaller if a word is too long for its place."""
    room = letters / len(categories)
    width = max(int(room), *(len(word) for each in categories for word in each.split()))
    size = matplotlib.rcParams["xtick.labelsize"] * min(1, room / width)
    axes.set_xticks(range(len(categories)), [textwrap.fill(each, width) for each in categories], fontsize=size)


def _figure(chart: Chart, models: Sequence[str]) -> Figure:
    panels = list(dict.fromkeys(point.panel for point in chart.points))
    categories = _categories(chart.points)
    longest = max(map(len, categories), default=0) + 1
    columns = 2 if len(panels) > 1 and longest * len(categories) <= _LETTERS_ON_AN_AXIS // 3 else 1
    rows, is_crowded = math.ceil(len(panels) / columns), longest * len(categories) > _LETTERS_ON_AN_AXIS
    keys = _keys(chart, models)
    height = 0.45 + rows * (1.45 if len(panels) > 1 else 1.7) + 0.25 * is_crowded + 0.15 * len(keys)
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
            _name_categories(axes, categories, _LETTERS_ON_AN_AXIS // columns)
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
