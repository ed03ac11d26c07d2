"""The experiment's figures, as JSON and as tables to read."""

import json
from collections.abc import Iterator
from pathlib import Path

from controlled_study.measures import Figures
from controlled_study.results import markdown_table
from exposure.estimates import percent, points


def write_results(figures: Figures, folder: Path) -> str:
    (folder / "results.json").write_text(json.dumps(figures, indent=1))
    text = "\n\n".join(_paragraphs(figures)) + "\n"
    (folder / "results.md").write_text(text)
    return text


def _paragraphs(figures: Figures) -> Iterator[str]:
    yield (
        f"{figures['facts']:,} facts in {figures['documents']:,} documents. Chance is {figures['chance']:.1%}. "
        f"The order is {', '.join(figures['order'])}."
    )
    checkpoints = {f"{reads} reads": _of_checkpoint(each) for reads, each in figures["checkpoints"].items()}
    yield _table(checkpoints)
    removed = figures["removed"]
    yield (
        f"The first model read {removed['true_before']:,} statements of the {removed['facts']:,} removed facts, and "
        f"the second read {removed['true_after']:,}. A new count finds {removed['co_mentions_found']:,} co-mentions."
    )
    groups = {}
    for arm, each in figures["arms"].items():
        groups[arm] = _of_group(each["changed"]) | {"effect, beside the untouched": points(each["effect"])}
        groups[f"untouched, like the {arm}"] = _of_group(each["untouched"])
    yield _table(groups)


def _of_checkpoint(each: Figures) -> dict[str, str]:
    cells = {f"Spearman of seen, {part} wordings": f"{errors['spearman']:.3f}" for part, errors in each["seen"].items()}
    for name, errors in {"seen": each["seen"]["all"], "support with no order": each["support_with_no_order"]}.items():
        cells[f"mean absolute error of {name}"] = f"{errors['mean_absolute_error']:.2f}"
    cells["Spearman of support with no order"] = f"{each['support_with_no_order']['spearman']:.3f}"
    shares = ("interval_holds", "first_seen_is_right", "last_seen_is_right")
    return cells | {name: percent(each[name]) for name in shares}


def _of_group(group: Figures) -> dict[str, str]:
    return {name: f"{value:.1f}" if isinstance(value, float) else percent(value) for name, value in group.items()}


def _table(columns: dict[str, dict[str, str]]) -> str:
    names = next(iter(columns.values()))
    return markdown_table(
        ["", *columns], [[name, *(each.get(name, "") for each in columns.values())] for name in names]
    )
