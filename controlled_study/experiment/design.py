"""The order of the shards, and which facts are removed, multiplied or left alone."""

from pathlib import Path
from random import Random

import pandas as pd

from controlled_study.files import SHARDS, read_truth, shard_name
from controlled_study.world import STATEMENT

READS = (2, 4, SHARDS + 1)
"""How many rows of the order each checkpoint has read."""
REMOVED, MULTIPLIED = "removed", "multiplied"
COPIES = {REMOVED: 0, MULTIPLIED: 8}
ORIGINAL, REWRITTEN, RETRAINED = "study", "study-after", "retrained"
# Each arm takes facts that are stated so often. Removal can show only on known facts, and copies only on rare ones.
_ARM_OF_EXPOSURE = {1: MULTIPLIED, 2: MULTIPLIED, 8: REMOVED, 16: REMOVED}


def label(reads: int) -> str:
    return f"after-{reads}-reads"


def write_design(folder: Path, seed: int) -> None:
    random = Random(seed)
    order = random.sample(range(SHARDS), SHARDS)
    # The first shard comes again before the second checkpoint.
    order.insert(READS[1] - 1, order[0])
    pd.DataFrame({"shard": map(shard_name, order)}).to_csv(folder / "order.csv", index=False)

    facts, documents = read_truth(folder)
    exposures = documents.loc[documents["kind"] == STATEMENT, "item_id"].value_counts()
    arms = facts.assign(arm=facts["item_id"].map(exposures).map(_ARM_OF_EXPOSURE)).dropna(subset="arm")
    # An answer has two facts in each arm. A coin chooses the one to change, and the other is its control.
    changed = arms.groupby(["arm", "object"]).sample(1, random_state=seed)
    arms["is_changed"] = arms["item_id"].isin(changed["item_id"])
    arms.to_parquet(folder / "truth" / "arms.parquet")
    changed.assign(copies=changed["arm"].map(COPIES))[["item_id", "copies"]].to_csv(folder / "plan.csv", index=False)
    given = arms[["item_id", "subject", "relation", "object"]].rename(columns={"item_id": "id"})
    given.to_csv(folder / "facts-in-arms.csv", index=False)


def read_order(folder: Path) -> list[str]:
    return pd.read_csv(folder / "order.csv")["shard"].tolist()


def read_arms(folder: Path) -> pd.DataFrame:
    return pd.read_parquet(folder / "truth" / "arms.parquet").set_index("item_id")
