"""Support against known truth: real statements planted among chance co-mentions."""

import argparse
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from controlled_study.names import Names
from exposure.store.tables import Store
from training.bands.passages import PLACINGS, by_chance, pages_of, web_pairs
from training.relations import RELATIONS, with_slots
from training.sources import Pair, Sources, Split

STATEMENTS = (0, 3, 20, 100)
_SHARDS = 8


def statements_by_relation(sources: Sources, split: Split, relations: int) -> dict[str, list[Pair]]:
    """The relations with the most held-out statements. Dates are left out, since an invented name is no date."""
    found = defaultdict(list)
    for pair in web_pairs(sources, split):
        if pair.stated and pair.relation in RELATIONS and RELATIONS[pair.relation].group != "date":
            found[pair.relation].append(pair)
    return dict(sorted(found.items(), key=lambda each: -len(each[1]))[:relations])


def renamed(pair: Pair, subject: str, object_: str) -> str:
    """The passage with the invented names in place of every mention of the real ones."""
    names = {pair.text[slice(*pair.subject_span)]: subject, pair.object: object_}
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?!\w)")
    (a, b, first), (c, d, second) = sorted([(*pair.subject_span, subject), (*pair.object_span, object_)])
    before, between, after = (
        pattern.sub(lambda name: names[name[0]], piece) for piece in (pair.text[:a], pair.text[b:c], pair.text[d:])
    )
    return f"{before} {first} {between} {second} {after}" if b == c else before + first + between + second + after


def plant(arguments: argparse.Namespace) -> None:
    chance = random.Random(arguments.seed)
    sources = Sources(arguments.data, arguments.corpus)
    names, pages = Names(chance), pages_of(sources, arguments.split)
    pools = statements_by_relation(sources, arguments.split, arguments.relations)
    facts, texts = list[dict](), list[str]()

    def documents(pool: list[Pair], subject: str, object_: str, stated: int, crowd: int) -> Iterator[str]:
        for pair in (chance.sample(pool, len(pool)) * stated)[:stated]:
            yield f"{renamed(pair, subject, object_)}\n{chance.choice(pages)[:300]}"
        for _ in range(crowd):
            yield by_chance(pages, chance.choice(PLACINGS), subject, object_, chance)[0]

    for (relation, pool), crowd, stated in product(pools.items(), arguments.crowds, STATEMENTS):
        subject, object_ = (f"{names.new('town')} {names.new('town')}" for _ in range(2))
        template = with_slots(RELATIONS[relation].wordings[0]).format(subject="[X]", object="[Y]")
        fact = {"id": f"f{len(facts)}", "subject": subject, "relation": relation, "object": object_}
        facts.append(fact | {"templates": [template], "truth": stated, "crowd": crowd})
        texts += documents(pool, subject, object_, stated, crowd)
    chance.shuffle(texts)
    (arguments.folder / "corpus").mkdir(parents=True)
    for shard in range(_SHARDS):
        file = arguments.folder / "corpus" / f"shard_{shard:05}.parquet"
        pd.DataFrame({"text": texts[shard::_SHARDS]}).to_parquet(file, row_group_size=1024)
    table = pd.DataFrame(facts)
    table.drop(columns=["truth", "crowd"]).to_json(arguments.folder / "facts.jsonl", orient="records", lines=True)
    table.rename(columns={"id": "item_id"}).to_parquet(arguments.folder / "truth.parquet")


def figures(facts: pd.DataFrame) -> dict[str, float]:
    truth = facts["truth"]

    def is_near(support: pd.Series) -> float:
        return np.where(truth == 0, support < 1, support.between(truth / 2, truth * 2)).mean()

    return {
        "facts": len(facts),
        "within 2x": is_near(facts["support"]),
        "missed": (facts["support"][truth > 0] < 0.5).mean(),
        "holds": truth.between(facts["support_low"], facts["support_high"]).mean(),
        "width": (facts["support_high"] / (truth + 5)).median(),
        "verdicts": facts["verified"].mean(),
        "uncorrected within 2x": is_near(facts["support_uncorrected"].fillna(facts["support"])),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the relation model's training data")
    parser.add_argument("--corpus", type=Path, help="the training corpus; by default ../corpus/mixed, seen from --data")
    parser.add_argument("--folder", type=Path, required=True, help="for the corpus and the store; both are reused")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="dev is for work on the method")
    parser.add_argument("--relations", type=int, default=8)
    parser.add_argument("--crowds", type=int, nargs="+", default=[300, 3000, 30_000], help="chance co-mentions")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keys", nargs="*", default=[], metavar="key=value", help="settings for both stages")
    arguments = parser.parse_args()
    folder = arguments.folder
    if not (folder / "truth.parquet").exists():
        plant(arguments)
    keys = [f"store={folder / 'store'}", f"corpus.path={folder / 'corpus'}", f"items.path={folder / 'facts.jsonl'}"]
    for stage in ("count", "verify"):
        subprocess.run([sys.executable, "-m", "exposure", stage, *keys, *arguments.keys], check=True)
    support = Store(str(folder / "store")).read("support").to_pandas()
    facts = pd.read_parquet(folder / "truth.parquet").merge(support, on="item_id", validate="1:1")
    parts = {"up to 3,000": facts[facts["crowd"] <= 3000]}
    parts |= {f"among {crowd:,}": rows for crowd, rows in facts.groupby("crowd")}
    parts |= {f"{truth} planted": rows for truth, rows in facts.groupby("truth")}
    print(pd.DataFrame.from_dict({name: figures(rows) for name, rows in parts.items()}, "index").round(2).to_string())


if __name__ == "__main__":
    main()
