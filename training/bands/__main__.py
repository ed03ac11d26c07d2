"""Fits the band ranker, measures the shipped relation model's error rates, and writes both into conf/."""

import argparse
from pathlib import Path

import numpy as np
import safetensors.numpy
import yaml

from exposure.models.relation.runtime import load_relation_model
from exposure.stages.count.ranking import shipped_weights
from exposure.stages.verify.correction import RATES_FILE
from exposure.store.bands import WEIGHTS_FILE, ranker_revision
from training.bands.ranker import fit_ranker
from training.bands.rates import THRESHOLD, rates_of, scored_passages
from training.sources import Sources

_CONF = Path(__file__).parents[2] / "conf"
_HEADING = "# Written by `python -m training.bands`. The rates hold only for this model, ranker and threshold.\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.bands", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the relation model's training data")
    parser.add_argument("--corpus", type=Path, help="the training corpus; by default ../corpus/mixed, seen from --data")
    parser.add_argument("--ranker", action="store_true", help="fit the ranker too; every store must then count again")
    arguments = parser.parse_args()
    sources, model = Sources(arguments.data, arguments.corpus), load_relation_model("shipped", "cpu")
    if arguments.ranker:
        weights = fit_ranker(sources, load_relation_model("masked", "cpu"))
        stored = weights._asdict() | {"weights": weights.weights.astype(np.int16)}
        (_CONF / WEIGHTS_FILE).write_bytes(safetensors.numpy.save(stored))
    passages = scored_passages(sources, shipped_weights(), model)
    for name, (bands, scores) in passages.items():
        accepted = np.bincount(bands, scores >= THRESHOLD).astype(int)
        print(f"{name} accepted, by band:", *map("{}/{}".format, accepted, np.bincount(bands)))
    measured = {"relation_model": model.folder.revision, "ranker": ranker_revision(), "threshold": THRESHOLD}
    text = yaml.safe_dump(
        measured | {"language": "en", "rates": rates_of(passages).model_dump(mode="json")},
        default_flow_style=None,
        sort_keys=False,
    )
    (_CONF / RATES_FILE).write_text(_HEADING + text, encoding="utf-8")


if __name__ == "__main__":
    main()
