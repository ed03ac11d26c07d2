"""Fits the weights in conf/calibration.yaml, and prints that file.

    python benchmarks/fit_verifier.py support.jsonl > calibration.yaml

It sees only the tuning half of the labelled file, together with data/contrasts.jsonl: model-written,
model-labelled sentences in which a mere co-mention, a denial or a rival name is no support.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import yaml
from sklearn.linear_model import LogisticRegression

from exposure.cli import load_settings
from exposure.corpus.reader import Documents
from exposure.facts.catalogue import Catalogue
from exposure.items.labels import Label, read_labels
from exposure.matching.counter import CoOccurrences
from exposure.matching.plan import make_plan
from exposure.models.hub import revision_of
from exposure.models.verifiers.claim import Claim
from exposure.models.verifiers.cues import features, rests_on_a_cue
from exposure.models.verifiers.nli import load_nli
from exposure.models.verifiers.panel import joint_features, log_odds
from exposure.models.verifiers.rules import objection
from exposure.store.schemas import SCHEMAS

CONTRASTS = Path(__file__).parent / "data" / "contrasts.jsonl"


def claims_of(labels: Sequence[Label], window: int | None) -> list[Claim | None]:
    """None for a passage that is no candidate for its fact."""
    catalogue = Catalogue.load()
    facts = {label.fact["id"]: label.fact | {"item_id": label.fact["id"]} for label in labels}
    plan, _ = make_plan(pa.Table.from_pylist(list(facts.values()), SCHEMAS["items"]), catalogue)
    counter = CoOccurrences(plan, window, len(labels), 0)
    counter.add(Documents("", 0, pa.array([label.text for label in labels], pa.large_string()), None, None))
    found = {(row["item_id"], row["row"]): row for table in counter.passages() for row in table.to_pylist()}
    rows = (found.get((label.fact["id"], number)) for number, label in enumerate(labels))
    return [Claim.of(label.fact | row, catalogue) if row else None for label, row in zip(labels, rows, strict=True)]


def fit(rows: Sequence[dict[str, float]], truth: Sequence[bool]) -> tuple[dict[str, float], np.ndarray]:
    """The weights, and the log-odds that they give each row."""
    table = np.array([list(row.values()) for row in rows], float)
    weights = LogisticRegression(C=3, fit_intercept=False).fit(table, truth).coef_[0].round(2)
    return dict(zip(rows[0], weights.tolist(), strict=True)), table @ weights


def main(path: str) -> None:
    settings = load_settings()
    labels = [label for label in read_labels(path) if label.is_for_tuning] + read_labels(str(CONTRASTS))
    candidates = zip(claims_of(labels, settings.count.window), labels, strict=True)
    claims, truth = zip(
        *((claim, label.supported) for claim, label in candidates if claim and not objection(claim)),
        strict=True,
    )
    cues, odds = fit([features(claim) for claim in claims], truth)
    verdicts = load_nli(settings.verify.nli_model, revision_of(settings.verify.nli_model)).judge(claims)
    opinions = [
        joint_features(each, log_odds(verdict.score or 0), rests_on_a_cue(claim))
        for each, verdict, claim in zip(odds, verdicts, claims, strict=True)
    ]
    print("# Weights of two logistic regressions, written by benchmarks/fit_verifier.py.")
    print(yaml.safe_dump({"cues": cues, "cues_and_nli": fit(opinions, truth)[0]}, sort_keys=False), end="")


if __name__ == "__main__":
    main(sys.argv[1])
