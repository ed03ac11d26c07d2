"""A world on disk: the corpus and the facts that the pipeline gets, and the truth that it never sees."""

from pathlib import Path

import numpy as np
import pandas as pd

from controlled_study.world import World

SHARDS = 6
CHECKPOINTS = (2, 4, 6)
"""How many shards each has seen."""


def write_world(world: World, folder: Path) -> None:
    facts = pd.DataFrame(map(vars, world.facts))
    documents = pd.DataFrame(
        (vars(each.fact) if each.fact else {}) | {name: value for name, value in vars(each).items() if name != "fact"}
        for each in world.documents
    ).rename(columns={"id": "item_id"})
    documents["doc_id"] = documents.index.map("document-{}".format)
    documents["shard"] = np.arange(len(documents)) * SHARDS // len(documents)
    for name in ("corpus", "truth"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for shard, rows in documents.groupby("shard"):
        plain = rows[["doc_id", "text"]].rename(columns={"doc_id": "id"})
        plain.to_parquet(folder / "corpus" / f"{shard_name(shard)}.parquet", index=False, row_group_size=1024)
    facts.drop(columns="held_out").to_csv(folder / "facts.csv", index=False)
    facts.rename(columns={"id": "item_id"}).to_parquet(folder / "truth" / "facts.parquet")
    documents.to_parquet(folder / "truth" / "documents.parquet")


def shard_name(number: int) -> str:
    return f"shard_{number:05}"


def read_truth(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The facts under study, and every document."""
    return pd.read_parquet(folder / "truth" / "facts.parquet"), pd.read_parquet(folder / "truth" / "documents.parquet")


def checkpoint(folder: Path, shards: int) -> Path:
    return folder / f"after-{shards}-shards"
