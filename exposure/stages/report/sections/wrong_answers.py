"""Where the wrong answers came from, as `trace` found, and the rare items that more training data should state."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypedDict

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from exposure.sheets import as_csv
from exposure.stages.report.answers import as_records, rows_of
from exposure.stages.report.context import Model
from exposure.stages.report.markup import best_passages, macros
from exposure.stages.report.sections import Section, extra_file, model_finding, page_part, summary_key
from exposure.stages.verify import ShardSet

_MOST_SHOWN = 100
_TO_ADD = ("model", "item_id", "subject", "relation", "object", "question", "answer", "support", "doc_ids")


class TraceTotals(TypedDict):
    model: str
    traced: int
    stated: int
    co_mentioned: int


class WrongAnswers(Section):
    @cached_property
    def _traces(self) -> list[dict[str, Any]]:
        """The traced errors, with the most confident first.

        They were traced in the shards of `verify`, and would not fit a report on other shards or on other answers.
        """
        context = self.context
        traced = context.study.records.current().get("trace")
        if traced is None or traced.answers != context.records["score"].answers or not context.is_on_verified_shards:
            return []
        return (
            context.store.read("traces").sort_by([("confidence", "descending"), ("claim_id", "ascending")]).to_pylist()
        )

    @summary_key("traces", order=20)
    def totals(self) -> list[TraceTotals]:
        """How many of each model's traced errors the corpus states or co-mentions."""
        return [
            {
                "model": model,
                "traced": len(own := [row for row in self._traces if row["model"] == model]),
                "stated": sum(bool(row["support"]) for row in own),
                "co_mentioned": sum(bool(row["lexical_so"]) and not row["support"] for row in own),
            }
            for model in sorted({row["model"] for row in self._traces})
        ]

    @model_finding(order=100)
    def found_in_the_corpus(self, model: Model) -> Iterator[str]:
        for row in self.totals():
            if row["model"] == model.name:
                yield (
                    f"Of its {row['traced']:,} most confident errors, the verifier finds {row['stated']:,} stated in "
                    f"the corpus, and {row['co_mentioned']:,} more only co-mentioned."
                )

    @page_part(order=10)
    def errors_with_passages(self) -> str:
        sound = {model.name for model in self.context.sound_models}
        found_first = sorted(self._traces, key=lambda row: not (row["support"] or row["lexical_so"]))
        if not (shown := [row for row in found_first[:_MOST_SHOWN] if row["model"] in sound]):
            return ""
        passages = best_passages(ShardSet(self.context.store.inside("errors"), []), {row["claim_id"] for row in shown})
        return macros().traced_errors([row | {"evidence": passages[row["claim_id"]]} for row in shown])

    @extra_file("tables/add_data.csv")
    def data_to_add(self) -> bytes:
        """For each model, the under-exposed items that it got wrong in most runs, and the documents that state them."""
        context = self.context
        if not (wrong := [self._rare_and_wrong(model) for model in context.sound_models]):
            return as_csv(_TO_ADD, [])
        items = context.store.read("items", ["item_id", "subject", "relation", "object", "question"]).to_pandas()
        evidence = context.chosen.evidence(["item_id", "doc_id", "rank"], "supported").sort_by("rank")
        documents = evidence.group_by("item_id", use_threads=False).aggregate([("doc_id", "list")])
        doc_ids = pa.table({"item_id": documents["item_id"], "doc_ids": pc.binary_join(documents["doc_id_list"], "|")})
        rows = pd.concat(wrong).merge(items, on="item_id").merge(doc_ids.to_pandas(), on="item_id", how="left")
        return as_csv(_TO_ADD, as_records(rows.sort_values(["support", "item_id", "model"])))

    def _rare_and_wrong(self, model: Model) -> pd.DataFrame:
        is_rare = model.answers["support"] < self.context.study.settings.report.under_exposed
        by_item = model.answers[rows_of(model.answers, model.asked) & is_rare].groupby("item_id")
        found = by_item.agg(right=("right", "mean"), support=("support", "first"), answer=("answer", "first"))
        return found[found["right"] < 0.5].reset_index().assign(model=model.name)
