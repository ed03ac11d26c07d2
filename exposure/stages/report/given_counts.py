"""Reads the counts that came with the items, such as those of exposureQA.json, and compares them with ours."""

import json

import pandas as pd
import pyarrow.compute as pc

from exposure.stages.report.statistics.given_counts import agreement_of_counts
from exposure.stages.report.statistics.summary_types import CountAgreement
from exposure.stages.verify import ShardSet
from exposure.store.study import Study


def given_counts(study: Study) -> pd.DataFrame:
    """Has a column for each count's name, and a row for each item that has any, indexed by its id."""
    items = study.store.read("items", ["item_id", "given_counts"])
    items = items.filter(pc.is_valid(items["given_counts"]))
    counts = [json.loads(text) for text in items["given_counts"].to_pylist()]
    return pd.DataFrame(counts, items["item_id"].to_pylist(), dtype=float)


def compare_given_counts(study: Study, chosen: ShardSet) -> list[CountAgreement]:
    """Where no corpus was counted, the support is itself a given count, and there is nothing to compare."""
    if not chosen.shards or (given := given_counts(study)).empty:
        return []
    subjects = study.store.read("items", ["item_id", "subject"])
    ours = chosen.measures().join(subjects, "item_id").sort_by("item_id").to_pandas()
    ours["subject"] = ours["subject"].fillna(ours["item_id"])
    return agreement_of_counts(given, ours.set_index("item_id"), study.settings.report.min_n)
