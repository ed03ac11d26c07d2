"""The pipeline's tables against the truth."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from controlled_study.files import CHECKPOINTS, checkpoint, read_truth
from controlled_study.world import KINDS, STATEMENT
from exposure.estimates import Estimate, rate
from exposure.stages.extract.statements import alias_key
from exposure.stages.verify.estimate import Verified, sampled_support
from exposure.store.tables import Store

MINED, GIVEN = "mined", "study"
_COUNTS = ("support", "support_uncorrected", "lexical_sro", "lexical_so", "subject_frequency")
_TRIPLE = ["subject", "relation", "object"]
Figures = dict[str, Any]


def measure(folder: Path) -> Figures:
    facts, documents = read_truth(folder)
    store = Store(str(folder / GIVEN))
    stating = documents[documents["kind"] == STATEMENT]
    facts = facts.merge(store.read("support").to_pandas(), on="item_id", validate="1:1")
    facts["true"] = _per_fact(facts, stating)
    facts["distinct_true"] = _per_fact(facts, stating.drop_duplicates("text"))
    evidence = store.read("evidence", ["item_id", "doc_id", "supported", "band"]).to_pandas()
    evidence = evidence.merge(documents[["item_id", "doc_id", "kind"]], "left", ["item_id", "doc_id"])
    bands = store.read("band_counts").to_pandas().groupby(["item_id", "band"])["documents"].sum()
    mined = Store(str(folder / MINED)).read("facts", _TRIPLE).to_pandas()
    parts = {"all": facts, "open": facts[~facts["held_out"]], "held_out": facts[facts["held_out"]]}
    return {
        "facts": len(facts),
        "documents": len(documents),
        "chance": len(KINDS) / facts["object"].nunique(),
        "mined_precision": mined_precision(mined, documents),
        "mined_in_other_relations": int((~mined["relation"].isin(KINDS)).sum()),
        "wordings": {
            name: _of_part(part, evidence[evidence["item_id"].isin(part["item_id"])], bands, mined)
            for name, part in parts.items()
            if len(part)
        },
        "checkpoints": {str(shards): _recall(store, folder, shards, facts, documents) for shards in CHECKPOINTS},
    }


def mined_precision(mined: pd.DataFrame, documents: pd.DataFrame) -> Estimate:
    """A fact is right if some document states it, with these names but for case and "The". Lessons count too."""
    stated = documents.dropna(subset="stated_of").assign(subject=lambda rows: rows["stated_of"])
    return share_of(_is_among(mined[mined["relation"].isin(KINDS)], stated))


def count_errors(measured: pd.Series, true: pd.Series) -> Figures:
    return {
        "spearman": float(spearmanr(measured, true).statistic),
        "mean_absolute_error": float((measured - true).abs().mean()),
        "bias": float((measured - true).mean()),
        "above_0_when_unseen": share_of(measured[true == 0] > 0),
    }


def _of_part(facts: pd.DataFrame, evidence: pd.DataFrame, bands: pd.Series, mined: pd.DataFrame) -> Figures:
    seen = facts[facts["true"] > 0]
    found = _is_among(seen, mined)
    is_sampled = facts["lexical_so"] > facts["verified"]
    return {
        "mined_recall": share_of(found),
        "mined_recall_by_exposure": {str(true): share_of(each) for true, each in found.groupby(seen["true"])},
        "counts": {name: count_errors(facts[name], facts["true"]) for name in _COUNTS}
        | {"distinct_support": count_errors(facts["distinct_support"], facts["distinct_true"])},
        "accepted": {kind: share_of(rows["supported"]) for kind, rows in evidence.groupby("kind", dropna=False)},
        "interval_holds": share_of(facts["true"].between(facts["support_low"], facts["support_high"])),
        "interval_holds_with_true_verdicts": _holds_with_true_verdicts(facts[is_sampled], evidence, bands),
        "never_stated_but_supported": share_of(facts["support"][facts["true"] == 0] > 0),
        "interval_width": float((facts["support_high"] / (facts["true"] + 5)).median()),
    }


def _holds_with_true_verdicts(facts: pd.DataFrame, evidence: pd.DataFrame, bands: pd.Series) -> Estimate:
    """The interval that covers sampling only, for the same sample with no error of the verifier's."""

    def holds(item_id: str, true: int) -> bool:
        rows = evidence[evidence["item_id"] == item_id]
        states, ones = (rows["kind"] == STATEMENT).to_numpy(float), np.ones(len(rows))
        found = sampled_support(bands[item_id].to_dict(), Verified(rows["band"].to_numpy(), states, states, ones), 0.5)
        return bool(found.low <= true <= found.high)

    return share_of(pd.Series(map(holds, facts["item_id"], facts["true"]), dtype=bool))


def _recall(store: Store, folder: Path, shards: int, facts: pd.DataFrame, documents: pd.DataFrame) -> Figures:
    answers = store.read("answers", ["question_id", "model", "item_id", "support"]).to_pandas()
    answers = answers[answers["model"].map(lambda name: Path(name).name) == checkpoint(folder, shards).name]
    scores = store.read("scores", ["question_id", "model", "em"]).to_pandas()
    answers = answers.merge(scores, on=["question_id", "model"], validate="1:1")
    seen = documents[documents["shard"] < shards]
    true, right = _per_fact(answers, seen[seen["kind"] == STATEMENT]), answers["em"]
    is_mentioned = _per_fact(answers, seen) > 0
    return {
        "unasked": len(facts) - len(answers),
        "support": count_errors(answers["support"], true),
        "by_true": {str(band): share_of(each) for band, each in right.groupby(true.map(band_of))},
        "by_measured": {str(band): share_of(each) for band, each in right.groupby(answers["support"].map(band_of))},
        "never_mentioned": share_of(right[~is_mentioned]),
        "only_in_decoys": share_of(right[is_mentioned & (true == 0)]),
    }


def band_of(count: float) -> int:
    """The nearest power of two by ratio, so that an estimate of 62 is in the band of 64."""
    return min((2**power for power in range(8)), key=lambda each: max(each / count, count / each)) if count else 0


def _per_fact(facts: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    return facts["item_id"].map(rows["item_id"].value_counts()).fillna(0).astype(int)


def _is_among(triples: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    own, known = (pd.MultiIndex.from_frame(rows[_TRIPLE].map(alias_key)) for rows in (triples, others))
    return pd.Series(own.isin(known), triples.index)


def share_of(outcomes: pd.Series) -> Estimate:
    return rate(outcomes.astype(float).tolist(), min_n=1)
