"""Draws each object's support over crawl dates, for the facts that change."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from exposure.sheets import as_csv
from exposure.stages.report.display.plot import COLUMN_WIDTH, Plot, look_of, plot_from
from exposure.stages.report.display.summary import ChangingFacts
from exposure.stages.report.statistics.crawls import Crawl, FactOverTime

_LONGEST_TITLE, _MOST_OBJECTS = 44, 6
_PER_DOCUMENTS = 1_000_000


def plot_over_crawls(changing: ChangingFacts | None) -> list[Plot]:
    if not changing or not (facts := changing["over_time"]):
        return []
    crawls = changing["crawls"]

    def draw() -> Figure:
        heights = [1.3 + 0.12 * len(fact["objects"][-_MOST_OBJECTS:]) for fact in facts]
        figure = Figure(figsize=(COLUMN_WIDTH, 0.3 + sum(heights)), layout="constrained")
        for axes, fact in zip(figure.subplots(len(facts), squeeze=False)[:, 0], facts, strict=True):
            _draw(axes, fact, crawls)
        figure.supylabel("Support per million documents", fontsize=8)
        return figure

    caption = (
        "The support of each object by crawl date, for the changing facts with most support. A dotted line marks the "
        "day on which an object became true. Documents that were not read are estimated."
    )
    rows = [row for fact in facts for row in _points(fact, crawls)]
    return [plot_from("objects_over_time", caption, draw, as_csv(list(rows[0]), rows))]


def _draw(axes: Any, fact: FactOverTime, crawls: list[Crawl]) -> None:
    days = [date.fromisoformat(each["first_day"]) for each in crawls]
    sizes = np.array([each["documents"] for each in crawls])
    lines, labels = [], []
    for number, each in enumerate(fact["objects"][-_MOST_OBJECTS:]):
        look = look_of(number)
        lines += axes.plot(days, np.array(each["support"], float) * _PER_DOCUMENTS / sizes, clip_on=False, **look)
        labels.append(f"{each['object'][:30]}, from {each['valid_from']}")
        if days[0] <= (start := date.fromisoformat(f"{each['valid_from']}-01-01"[:10])) <= days[-1]:
            axes.axvline(start, color=look["color"], linestyle=":")
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    axes.set_title(f"{fact['subject']}: {fact['relation']}"[:_LONGEST_TITLE])
    axes.set_ylim(bottom=0)
    axes.legend(lines, labels, loc="upper center", bbox_to_anchor=(0.5, -0.2), frameon=False, labelspacing=0.2)
    axes.spines[["top", "right"]].set_visible(False)


def _points(fact: FactOverTime, crawls: list[Crawl]) -> Iterator[Mapping[str, object]]:
    for each in fact["objects"]:
        about = {"subject": fact["subject"], "relation": fact["relation"], "object": each["object"]}
        for crawl, support in zip(crawls, each["support"], strict=True):
            per_million = None if support is None else support * _PER_DOCUMENTS / crawl["documents"]
            yield {**about, **crawl, "support": support, "per_million_documents": per_million}
