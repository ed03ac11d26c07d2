"""Accuracy and answer probability by stratum."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

_PANELS = {"accuracy": "Accuracy", "answer_probability": "Mean answer probability"}


def plot_strata(models: Sequence[Mapping[str, Any]]) -> bytes:
    """An SVG image. A stratum with too little data keeps its place on the axis and has no point."""
    strata = list(dict.fromkeys(row["stratum"] for model in models for row in model["strata"]))
    # A model's name may hold dollar signs, and the same data should give the same bytes.
    with matplotlib.rc_context({"text.parse_math": False, "svg.hashsalt": "exposure"}):
        figure = Figure(figsize=(9.5, 3.9), layout="constrained")
        for axes, (measure, title) in zip(figure.subplots(1, 2), _PANELS.items(), strict=True):
            series = []
            for number, model in enumerate(models):
                shift = (number - (len(models) - 1) / 2) * min(0.12, 0.6 / len(models))
                series.append(_draw(axes, model["strata"], measure, strata, shift))
            axes.set(title=title, xlabel="Documents that state the fact", ylim=(-0.02, 1.02))
            axes.set_xticks(range(len(strata)), strata)
            axes.set_xlim(-0.5, len(strata) - 0.5)
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(axis="y", alpha=0.3)
        figure.axes[0].yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(series, [model["model"] for model in models], loc="outside lower center", ncols=2, frameon=False)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()


def _draw(axes: Any, rows: Sequence[Mapping[str, Any]], measure: str, strata: list[str], shift: float) -> Any:
    points = {strata.index(row["stratum"]) + shift: row[measure] for row in rows if row[measure]["value"] is not None}
    values = [point["value"] for point in points.values()]
    below = [max(point["value"] - point["low"], 0) for point in points.values()]
    above = [max(point["high"] - point["value"], 0) for point in points.values()]
    return axes.errorbar(list(points), values, yerr=[below, above], fmt="o", capsize=3)
