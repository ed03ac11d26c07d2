"""Each corpus's part in a mixture: of the text that a model read, of the support, and of the items."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

import pandas as pd

from exposure.estimates import Estimate
from exposure.items.questions import INVENTED
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.variants import rows_of, variants_of


class Size(NamedTuple):
    documents: int
    bytes: int
    bytes_read: float
    """Counts a shard each time that it was read."""


class CorpusPart(TypedDict):
    corpus: str
    documents: int
    bytes: int
    epochs: float | None
    share_of_text: float | None
    support: float
    share_of_support: float | None
    items_with_support: int
    items_only_here: int
    accuracy: Estimate
    """On the items that have support in no other corpus."""


def parts_of(
    sizes: Mapping[str, Size], measures: Mapping[str, pd.DataFrame], answers: pd.DataFrame, min_n: int
) -> list[CorpusPart]:
    """`measures` has each item's `support` in each corpus, with its repeats, indexed by item id."""
    support = pd.DataFrame({name: each["support"].astype(float) for name, each in measures.items()})
    # An unknown support is not 0, so such an item is no corpus's alone.
    is_in_one = (support != 0).sum(axis=1) == 1
    is_main = rows_of(answers, variants_of(answers)[0]) & answers["right"].notna()
    answers = answers[is_main & answers["second_item_id"].isna() & (answers["kind"] != INVENTED)]
    all_text, all_support = sum(size.bytes_read for size in sizes.values()), float(support.sum().sum())
    parts = []
    for name, size in sizes.items():
        only_here = support.index[is_in_one & (support[name] > 0)]
        own, total = answers[answers["item_id"].isin(only_here)], float(support[name].sum())
        parts.append(
            CorpusPart(
                corpus=name,
                documents=size.documents,
                bytes=size.bytes,
                epochs=_ratio(size.bytes_read, size.bytes),
                share_of_text=_ratio(size.bytes_read, all_text),
                support=total,
                share_of_support=_ratio(total, all_support),
                items_with_support=int((support[name] > 0).sum()),
                items_only_here=len(only_here),
                accuracy=Bootstrap.over(own["subject"], min_n).rate(own["right"].to_numpy(float)),
            )
        )
    return parts


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
