"""The table `exposures` against what each model truly read, and what the rewrite did to recall."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

import exposure
from controlled_study.experiment.design import (
    COPIES,
    ORIGINAL,
    READS,
    REMOVED,
    RETRAINED,
    REWRITTEN,
    label,
    read_arms,
    read_order,
)
from controlled_study.files import read_truth
from controlled_study.measures import Figures, count_errors, share_of
from controlled_study.world import KINDS, STATEMENT
from exposure.results import StudyTables
from exposure.stages.report.resampling import Bootstrap


def measure(folder: Path) -> Figures:
    facts, documents = read_truth(folder)
    facts, arms, order = facts.set_index("item_id"), read_arms(folder), read_order(folder)
    stated = documents[documents["kind"] == STATEMENT].set_index("doc_id")["item_id"]
    before, after = exposure.open(folder / ORIGINAL), exposure.open(folder / REWRITTEN)
    support = before.support.set_index("item_id")["support"]
    checkpoints = {
        reads: facts.join(true_exposure(folder / "corpus", order[:reads], stated))
        .fillna({"true": 0})
        .join([_of_model(before, label(reads)), support])
        for reads in READS
    }
    retrained = arms.join([true_exposure(folder / "rewritten", order, stated), _of_model(after, RETRAINED)])
    retrained = retrained.fillna({"true": 0}).join(after.support.set_index("item_id")["lexical_so"])
    removed = retrained[retrained["is_changed"] & (retrained["arm"] == REMOVED)]
    original = checkpoints[READS[-1]].loc[arms.index]
    return {
        "facts": len(facts),
        "documents": len(documents),
        "chance": len(KINDS) / facts["object"].nunique(),
        "order": order,
        "checkpoints": {str(reads): _of_checkpoint(rows) for reads, rows in checkpoints.items()},
        "removed": {
            "facts": len(removed),
            "true_before": int(original.loc[removed.index, "true"].sum()),
            "true_after": int(removed["true"].sum()),
            "co_mentions_found": int(removed["lexical_so"].sum(skipna=False)),
            "seen": float(removed["seen"].sum(skipna=False)),
        },
        "arms": {arm: _of_arm(original[arms["arm"] == arm], retrained[arms["arm"] == arm]) for arm in COPIES},
    }


def true_exposure(corpus: Path, order: Sequence[str], stated: pd.Series) -> pd.DataFrame:
    """Goes through the very files that the trainer read. `stated` has the fact of each document that states one."""
    read = pd.concat(
        pd.read_parquet(corpus / f"{shard}.parquet", columns=["id"]).assign(row=row)
        for row, shard in enumerate(order, 1)
    )
    return read.groupby(read["id"].map(stated).to_numpy())["row"].agg(true="size", true_first="min", true_last="max")


def _of_model(study: StudyTables, model: str) -> pd.DataFrame:
    exposures, scores = (rows[rows["model"] == model].set_index("item_id") for rows in (study.exposures, study.scores))
    return exposures.drop(columns="model").join(scores["em"].astype(float), validate="1:1")


def _of_checkpoint(facts: pd.DataFrame) -> Figures:
    parts = {"all": facts, "open": facts[~facts["held_out"]], "held_out": facts[facts["held_out"]]}
    met = facts[facts["true"] > 0]
    return {
        "seen": {name: count_errors(part["seen"], part["true"]) for name, part in parts.items() if len(part)},
        "support_with_no_order": count_errors(facts["support"], facts["true"]),
        "interval_holds": share_of(facts["true"].between(facts["seen_low"], facts["seen_high"])),
        "first_seen_is_right": share_of(met["first_seen"] == met["true_first"]),
        "last_seen_is_right": share_of(met["last_seen"] == met["true_last"]),
    }


def _of_arm(before: pd.DataFrame, after: pd.DataFrame) -> Figures:
    """The untouched facts show what training again changes by itself."""
    is_changed = after["is_changed"].to_numpy(bool)
    groups = {
        name: {
            f"{column}_{when}": share_of(rows["em"]) if column == "recall" else float(rows[column].mean())
            for column in ("true", "seen", "recall")
            for when, rows in (("before", before[chosen]), ("after", after[chosen]))
        }
        for name, chosen in (("changed", is_changed), ("untouched", ~is_changed))
    }
    change = (after["em"] - before["em"]).to_numpy()
    effect = Bootstrap.over(after["subject"], min_n=1).difference_between(change, is_changed, ~is_changed)
    return groups | {"effect": effect}
