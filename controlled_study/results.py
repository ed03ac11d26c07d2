"""The figures as JSON, as tables to read and as a plot."""

import json
from collections.abc import Iterable
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from controlled_study.measures import Figures
from controlled_study.world import EXPOSURES
from exposure.estimates import Estimate, percent

_SHARES = ("mined_recall", "interval_holds", "interval_holds_with_true_verdicts", "never_stated_but_supported")


def write_results(figures: Figures, folder: Path) -> str:
    (folder / "results.json").write_text(json.dumps(figures, indent=1))
    with rc_context({"svg.hashsalt": "exposure", "font.size": 9.5}):
        _plot(figures).savefig(folder / "recall.svg", metadata={"Date": None})
    text = "\n\n".join(_tables(figures)) + "\n"
    (folder / "results.md").write_text(text)
    return text


def _tables(figures: Figures) -> Iterable[str]:
    parts, checkpoints = figures["wordings"], figures["checkpoints"]
    yield f"{figures['facts']:,} facts in {figures['documents']:,} documents. Chance is {figures['chance']:.1%}."
    yield f"Precision of mined facts: {_rate(figures['mined_precision'])}."
    shares = {
        name: {key: part[key] for key in _SHARES}
        | {f"accepted: {kind}": share for kind, share in part["accepted"].items()}
        for name, part in parts.items()
    }
    rows = [[key, *(_rate(each.get(key)) for each in shares.values())] for key in shares["all"]]
    rows.append(["median of support_high / (truth + 5)", *(f"{part['interval_width']:.2f}" for part in parts.values())])
    yield markdown_table(["wordings", *parts], rows)
    errors = {f"{count}, {name}": each for name, part in parts.items() for count, each in part["counts"].items()}
    errors |= {f"support in {shards} shards": each["support"] for shards, each in checkpoints.items()}
    numbers = ("spearman", "mean_absolute_error", "bias")
    rows = [
        [name, *(f"{each[key]:.3f}" for key in numbers), _rate(each["above_0_when_unseen"])]
        for name, each in errors.items()
    ]
    yield markdown_table(["count", *numbers, "above 0 when unseen"], rows)
    curves = {f"{n} shards, {by}": each[f"by_{by}"] for n, each in checkpoints.items() for by in ("true", "measured")}
    rows = [[str(band), *(_rate(each.get(str(band))) for each in curves.values())] for band in EXPOSURES]
    yield markdown_table(["recall by exposure", *curves], rows)
    unseen = ("never_mentioned", "only_in_decoys")
    rows = [[f"{n} shards", *(_rate(each[key]) for key in unseen)] for n, each in checkpoints.items()]
    yield markdown_table(["recall of unseen facts", *unseen], rows)


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |".replace("_", " ") for row in (header, ["---"] * len(header), *rows))


def _rate(share: Estimate | None) -> str:
    if not share or share["value"] is None:
        return "no data"
    return f"{percent(share)}, n = {share['n']:,}"


def _plot(figures: Figures) -> Figure:
    figure = Figure(figsize=(9.5, 3), layout="constrained")
    panels = figure.subplots(1, len(figures["checkpoints"]), sharey=True)
    for axes, (shards, recall) in zip(panels, figures["checkpoints"].items(), strict=True):
        for key, label, shift in (("by_true", "true count", -0.07), ("by_measured", "measured support", 0.07)):
            shares = recall[key].values()
            axes.errorbar(
                [EXPOSURES.index(int(band)) + shift for band in recall[key]],
                [each["value"] for each in shares],
                [[abs(each[bound] - each["value"]) for each in shares] for bound in ("low", "high")],
                marker="o",
                markersize=4,
                label=f"by {label}",
            )
        axes.axhline(figures["chance"], color="grey", linestyle=":", label="chance")
        axes.set_xticks(range(len(EXPOSURES)), map(str, EXPOSURES))
        axes.set(title=f"After {shards} shards", xlabel="Documents that state the fact", ylim=(0, 1.02))
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Recall")
    panels[0].legend(frameon=False)
    return figure
