"""Draws the report's plots. A point with too little data keeps its place on the axis and is not drawn."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from exposure.analysis.intervals import Estimate
from exposure.analysis.summary_types import Curves
from exposure.quiz.conditions import POSITIONS
from exposure.report.figures import NAMES
from exposure.report.summary import ModelSummary

Models = Sequence[ModelSummary]
_WIDTH = 9.5
# Maths is off, since a model's name may hold dollar signs. The fixed salt makes the same data give the same SVG.
_STYLE: Any = {"text.parse_math": False, "svg.hashsalt": "exposure", "pdf.fonttype": 42, "font.size": 9.5}


class Plot(NamedTuple):
    name: str
    caption: str
    svg: bytes
    pdf: bytes


def plots_of(models: Models) -> list[Plot]:
    """Draws every plot that these models have data for."""
    if not models:
        return []
    drawings: list[tuple[str, str, Callable[[Models], Figure | None]]] = [
        ("strata", "Accuracy and confidence by the number of documents that state the fact.", _strata),
        (
            "reliability",
            "Accuracy against confidence, in ten bins. On the diagonal, a model is calibrated.",
            _reliability,
        ),
        ("risk_coverage", "The share wrong among the most confident answers.", _risk),
        ("predictors", "How well each measure of exposure tells right answers from wrong ones.", _predictors),
        ("conditions", "Accuracy on supported items, by what the model is shown.", _conditions),
        ("distractors", "Accuracy by the number of distractors, for each position of the true passage.", _distractors),
    ]
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figures = ((name, caption, draw(models)) for name, caption, draw in drawings)
        return [
            Plot(name, caption, _saved(each, "svg"), _saved(each, "pdf")) for name, caption, each in figures if each
        ]


def _strata(models: Models) -> Figure:
    figure, panels = _figure(models, 2)
    measures: dict[str, Literal["accuracy", "answer_probability"]] = {
        "Accuracy": "accuracy",
        "Mean answer probability": "answer_probability",
    }
    for axes, (title, measure) in zip(panels, measures.items(), strict=True):
        _by_category(axes, [{row["stratum"]: row[measure] for row in model["strata"]} for model in models])
        axes.set(title=title, xlabel="Documents that state the fact")
    return figure


def _reliability(models: Models) -> Figure | None:
    def draw(axes: Any, curves: Curves, colour: str) -> None:
        axes.plot([0, 1], [0, 1], color="0.8", linewidth=1, zorder=0)
        _points(axes, {row["confidence"]: row["accuracy"] for row in curves["reliability"]}, colour, "o-")

    return _by_confidence(models, draw, "Confidence", "Accuracy")


def _risk(models: Models) -> Figure | None:
    def draw(axes: Any, curves: Curves, colour: str) -> None:
        rows = [row for row in curves["risk_coverage"] if row["risk"]["value"] is not None]
        shares, risks = [row["coverage"] for row in rows], [row["risk"] for row in rows]
        low, high = [each["low"] for each in risks], [each["high"] for each in risks]
        axes.plot(shares, [each["value"] for each in risks], ".-", color=colour)
        axes.fill_between(shares, low, high, color=colour, alpha=0.15, linewidth=0)

    return _by_confidence(models, draw, "Share answered", "Share wrong")


def _by_confidence(models: Models, draw: Callable[[Any, Curves, str], None], x: str, y: str) -> Figure | None:
    if not (names := list(dict.fromkeys(name for model in models for name in model["curves"]))):
        return None
    figure, panels = _figure(models, len(names), 3.1)
    for axes, name in zip(panels, names, strict=True):
        for number, model in enumerate(models):
            if name in model["curves"]:
                draw(axes, model["curves"][name], f"C{number}")
        axes.set(title=NAMES[name], xlabel=x, xlim=(-0.02, 1.02), box_aspect=1)
    panels[0].set_ylabel(y)
    return figure


def _predictors(models: Models) -> Figure | None:
    series = [{NAMES[row["measure"]]: row["auroc"] for row in model["predictors"]} for model in models]
    if not any(series):
        return None
    figure, (axes,) = _figure(models, 1, 3.1)
    axes.axhline(0.5, color="0.6", linewidth=1)
    _by_category(axes, series)
    axes.set_ylabel("AUROC")
    return figure


def _conditions(models: Models) -> Figure | None:
    series = [
        {
            row["condition"].replace("_", " "): row["em"]
            for row in model["nanoknow"]["splits"]
            if row["split"] == "supported"
        }
        for model in models
    ]
    if all(len(each) < 2 for each in series):
        return None
    figure, (axes,) = _figure(models, 1, 3.1)
    _by_category(axes, series)
    axes.set_ylabel("Accuracy")
    return figure


def _distractors(models: Models) -> Figure | None:
    tables = [model["nanoknow"]["distractors"] for model in models]
    if not any(tables):
        return None
    figure, panels = _figure(models, len(POSITIONS), 3.1)
    for axes, position in zip(panels, POSITIONS, strict=True):
        _by_category(
            axes,
            [{str(row["distractors"]): row["em"] for row in rows if row["position"] == position} for rows in tables],
        )
        axes.set(title=position, xlabel="Distractors")
    panels[0].set_ylabel("Accuracy")
    return figure


def _figure(models: Models, columns: int, height: float = 3.6) -> tuple[Figure, list[Any]]:
    figure = Figure(figsize=(_WIDTH, height + 0.2 * ((len(models) + 1) // 2)), layout="constrained")
    panels = list(figure.subplots(1, columns, squeeze=False)[0])
    for axes in panels:
        axes.set_ylim(-0.02, 1.02)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    keys = [Line2D([], [], color=f"C{number}", marker="o", linestyle="") for number in range(len(models))]
    figure.legend(keys, [model["model"][-70:] for model in models], loc="outside lower center", ncols=2, frameon=False)
    return figure, panels


def _by_category(axes: Any, series: Sequence[Mapping[str, Estimate]]) -> None:
    categories = list(dict.fromkeys(name for each in series for name in each))
    for number, estimates in enumerate(series):
        shift = (number - (len(series) - 1) / 2) * min(0.12, 0.6 / len(series))
        _points(axes, {categories.index(name) + shift: each for name, each in estimates.items()}, f"C{number}", "o")
    axes.set_xticks(range(len(categories)), categories)
    axes.set_xlim(-0.5, max(len(categories), 1) - 0.5)


def _points(axes: Any, estimates: Mapping[float, Any], colour: str, style: str) -> None:
    known = {x: each for x, each in estimates.items() if each["value"] is not None}
    reach = [[abs(each[end] - each["value"]) for each in known.values()] for end in ("low", "high")]
    values = [each["value"] for each in known.values()]
    axes.errorbar(list(known), values, yerr=reach, fmt=style, color=colour, capsize=2, markersize=4, linewidth=1)


def _saved(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=kind, metadata={"Date" if kind == "svg" else "CreationDate": None})
    return image.getvalue()
