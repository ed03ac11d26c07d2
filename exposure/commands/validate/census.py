"""validate census: compares a study's support with a list of the documents that state each fact.

A fact's truth is a range, from the documents that state it to those and the unclear ones.
"""

from typing import Any

import pandas as pd
import xxhash

from exposure.commands.validate.trial import halves
from exposure.errors import ExposureError
from exposure.items.readers import read_file_rows
from exposure.items.rows import known_id
from exposure.settings import Settings
from exposure.stages.typed_keys import require_honoured
from exposure.store.records import VerifyRecord
from exposure.store.study import Study, existing_study
from exposure.terminal import print_table

_COLUMNS = frozenset(("id", "stated"))
# Support is close to the truth if it is within this factor of it, and half a document more.
_FACTOR = 1.5


def validate_census(settings: Settings, path: str) -> dict[str, dict[str, float | None]]:
    study = existing_study(settings)
    require_honoured(study, ["evidence"])
    study.records.require(VerifyRecord)
    facts = _with_the_study(study, path)
    is_for_tuning = [xxhash.xxh64_intdigest(f"census {each.casefold()}".encode()) % 2 == 1 for each in facts["subject"]]
    parts = {name: facts.iloc[rows] for name, rows in halves(is_for_tuning).items()}
    results = {name: _measures(part, sorted(set(facts["kind"].dropna()))) for name, part in parts.items()}
    rows = [
        {"measure": measure} | {name: _shown(own[measure]) for name, own in results.items()}
        for measure in results["all"]
    ]
    print_table("Support against the census, in two halves that share no subject", rows)
    return results


def _with_the_study(study: Study, path: str) -> pd.DataFrame:
    items = {row["item_id"]: row for row in study.store.rows("items", ["item_id", "subject", "question"])}
    facts: dict[str, dict[str, Any]] = {}
    for row in read_file_rows("the census", path, _COLUMNS):
        if (item_id := known_id(row, items, "id")) in facts:
            raise row.error(f"the item {item_id!r} is there twice")
        if "stated" not in row.values:
            raise row.error("there is no column `stated`, with the ids of the documents that state the fact")
        facts[item_id] = {name: set(row.texts(name)) for name in ("stated", "unclear")} | {
            "kind": row.optional("kind"),
            "subject": items[item_id]["subject"] or items[item_id]["question"],
            "read": set(),
            "accepted": set(),
        }
    if not facts:
        raise ExposureError(f"the census {path} holds no facts")
    for each in study.store.rows("evidence", ["item_id", "doc_id", "supported"]):
        for name in ("read", "accepted")[: 1 + bool(each["supported"])] if each["item_id"] in facts else ():
            facts[each["item_id"]][name].add(each["doc_id"])
    columns = ["item_id", "support", "support_low", "support_high", "lexical_so"]
    support = study.store.read("support", columns).to_pandas().set_index("item_id")
    return pd.DataFrame.from_dict(facts, orient="index").join(support).fillna({"support": 0})


def _measures(facts: pd.DataFrame, kinds: list[str]) -> dict[str, float | None]:
    low, support = facts["stated"].map(len), facts["support"]
    high = low + facts["unclear"].map(len)
    is_close = support.between(low / _FACTOR - 0.5, high * _FACTOR + 0.5)

    def in_both(column: str) -> int:
        return sum(len(own & stated) for own, stated in zip(facts[column], facts["stated"], strict=True))

    accepted = sum(len(own - unclear) for own, unclear in zip(facts["accepted"], facts["unclear"], strict=True))
    found = {
        "facts": len(facts),
        "close to the truth": is_close.mean(),
        **{f"close, of the kind {kind}": is_close[facts["kind"] == kind].mean() for kind in kinds},
        "Spearman": support.corr(low, "spearman"),
        "Spearman of lexical_so": facts["lexical_so"].corr(low, "spearman"),
        "facts stated twice or more": (low >= 2).sum(),
        "of those, given 0": (support[low >= 2] < 0.5).mean(),
        "facts never stated": (high == 0).sum(),
        "of those, given support": (support[high == 0] >= 0.5).mean(),
        "the interval holds the truth": ((facts["support_low"] <= high) & (facts["support_high"] >= low)).mean(),
        "its median width, over the truth + 3": ((facts["support_high"] - facts["support_low"]) / (low + 3)).median(),
        "stating documents that were read": in_both("read") / low.sum() if low.any() else None,
        "stating documents that were accepted": in_both("accepted") / low.sum() if low.any() else None,
        "accepted documents that state their fact": in_both("accepted") / accepted if accepted else None,
    }
    return {name: None if pd.isna(value) else float(value) for name, value in found.items()}


def _shown(value: float | None) -> str:
    return (
        "not enough data" if value is None else f"{value:,.0f}" if value > 1 and value.is_integer() else f"{value:.2f}"
    )
