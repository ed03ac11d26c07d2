"""Each corpus's part in a mixture: of the text that a model read, of the support, and of the items."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypedDict

import pandas as pd
import pyarrow as pa

from exposure.estimates import Estimate
from exposure.items.item import title_of
from exposure.sheets import as_csv
from exposure.stages.report.answers import about_one_item
from exposure.stages.report.context import Context, Model, Models
from exposure.stages.report.resampling import Sample
from exposure.stages.report.sections import (
    Section,
    extra_file,
    finding,
    in_method,
    model_table,
    note,
    once,
    summary_key,
)
from exposure.stages.report.tables import PARTS_OF_THE_CORPUS, Cells
from exposure.stages.verify import corpora_read, has_a_later_checkpoint, measures_of
from exposure.store.readings import Reading
from exposure.store.scans import tallies_of

_FIGURES = ["item_id", "lexical_so", "support", "support_low", "support_high"]


class _Corpus(NamedTuple):
    """What one model read of one corpus."""

    documents: int
    bytes: int
    bytes_read: float
    """Counts a shard each time that it was read."""
    measures: pa.Table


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


class Mixture(Section):
    @summary_key("corpora", order=70)
    def parts(self) -> dict[str, list[CorpusPart]]:
        """Has an entry for each model that read several corpora."""
        return {
            model.name: _parts(corpora, model.answers, self.context.min_n)
            for model in self.context.models
            if (corpora := self._corpora(model))
        }

    @finding(order=40)
    def shares(self, models: Models) -> Iterator[tuple[str, list[str]]]:
        read = [model.name for model in models if model.name in self.parts()]
        yield "The corpora of the mixture", [shares_in_words(name, self.parts()[name]) for name in read]

    @in_method(order=60)
    def epochs(self) -> Iterator[str]:
        for model, parts in self.parts().items():
            epochs = ", ".join(f"{part['corpus']} {part['epochs'] or 0:,.3g}" for part in parts)
            yield f"The corpora were counted with these epochs for {model}: {epochs}."

    @note(order=90)
    def parts_of_epochs(self) -> Iterator[str]:
        if self.parts():
            yield from self.epochs()
            yield (
                "A part of an epoch stands for a random part of the corpus. Each corpus's support is estimated from "
                "its own sample, so for a frequent item the parts need not add up exactly to the whole."
            )

    @model_table(
        "corpora", "Each corpus's part, and accuracy on the items that only it supports", PARTS_OF_THE_CORPUS, order=510
    )
    def rows(self, model: Model) -> Sequence[Cells]:
        return self.parts().get(model.name, [])

    @extra_file("tables/support_by_corpus.csv")
    def support_by_corpus(self) -> bytes | None:
        if not self.parts():
            return None
        items = self.context.store.rows("items", ["item_id", "subject", "relation", "object", "question"])
        titles = {item["item_id"]: title_of(item) for item in items}
        rows = (
            {"model": model.name, "corpus": name, **row, "item": titles[row["item_id"]]}
            for model in self.context.models
            for name, corpus in self._corpora(model).items()
            for row in corpus.measures.to_pylist()
            if row["lexical_so"] or row["support"]
        )
        return as_csv(["model", "corpus", *_FIGURES, "item"], rows)

    @once
    def _corpora(self, model: Model) -> dict[str, _Corpus]:
        """The corpora that the model read, by name, if there are several."""
        context, counted = self.context, self.context.records.get("count")
        if counted is None or has_a_later_checkpoint(model.read, (each.read for each in context.models)):
            return {}
        parts = corpora_read(counted, model.read or context.chosen.shards)
        return {name: _corpus(context, part) for name, part in parts.items()}


def _corpus(context: Context, part: Reading) -> _Corpus:
    times = dict(zip(part.shards, part.times, strict=True))
    tallies = {shard: Counter(tally) for shard, tally in tallies_of(context.store, "count", times).items()}
    text = {shard: tally["bytes"] - tally["bytes_cropped"] for shard, tally in tallies.items()}
    return _Corpus(
        documents=sum(tally["documents"] for tally in tallies.values()),
        bytes=sum(text.values()),
        bytes_read=sum(size * times[shard] for shard, size in text.items()),
        measures=measures_of(context.study, part, context.say_measuring).select(_FIGURES).sort_by("item_id"),
    )


def _parts(corpora: Mapping[str, _Corpus], answers: pd.DataFrame, min_n: int) -> list[CorpusPart]:
    support = pd.DataFrame(
        {
            name: each.measures.to_pandas().set_index("item_id")["support"].astype(float)
            for name, each in corpora.items()
        }
    )
    # An unknown support is not 0, so such an item is no corpus's alone.
    is_in_one, answers = (support != 0).sum(axis=1) == 1, about_one_item(answers)
    all_text, all_support = sum(each.bytes_read for each in corpora.values()), float(support.sum().sum())
    parts = []
    for name, corpus in corpora.items():
        only_here, total = support.index[is_in_one & (support[name] > 0)], float(support[name].sum())
        parts.append(
            CorpusPart(
                corpus=name,
                documents=corpus.documents,
                bytes=corpus.bytes,
                epochs=_ratio(corpus.bytes_read, corpus.bytes),
                share_of_text=_ratio(corpus.bytes_read, all_text),
                support=total,
                share_of_support=_ratio(total, all_support),
                items_with_support=int((support[name] > 0).sum()),
                items_only_here=len(only_here),
                accuracy=Sample.of(answers, min_n, answers["item_id"].isin(only_here)).rate("right"),
            )
        )
    return parts


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def shares_in_words(model: str, parts: Sequence[CorpusPart]) -> str:
    return " ".join(
        f"{part['corpus']} is {part['share_of_text'] or 0:.1%} of the text counted for {model}, and gives "
        f"{part['share_of_support'] or 0:.1%} of the support. {part['items_only_here']:,} items have support "
        "only there."
        for part in parts
    )
