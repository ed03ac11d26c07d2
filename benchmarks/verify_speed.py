"""Passages verified in a second of one core, and agreement with the labels, for the relation model and for cues,nli.

python benchmarks/verify_speed.py --data TRAINING_FOLDER
"""

import os

os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from exposure.cli import load_settings
from exposure.facts.catalogue import Catalogue
from exposure.models.relation.figures import Figures
from exposure.models.verifiers.claim import Claim, Mention
from exposure.models.verifiers.panel import Panel
from training.evaluation import part
from training.sources import Sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of `make train`")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    arguments = parser.parse_args()
    pairs, catalogue = part(Sources(arguments.data).web(), arguments.split), Catalogue.load()
    claims = [
        Claim(
            Mention(pair.subject, *pair.subject_span, True),
            catalogue.describe(pair.relation, [pair.wording or ""]),
            Mention(pair.object, *pair.object_span, True),
            pair.text,
        )
        for pair in pairs
    ]
    for verifiers in ("relation", "cues,nli"):
        settings = load_settings([f"verify.verifiers={verifiers}", "verify.relation_device=cpu"])
        with Panel.resolve(settings.verify).open() as judge:
            judge(claims[:4])
            started = time.process_time()
            scores = [verdict.score or 0 for verdict in judge(claims)]
            speed = len(claims) / (time.process_time() - started)
        print(f"{verifiers}: {speed:.1f} passages/s; {Figures.of(scores, [pair.stated for pair in pairs])}")


if __name__ == "__main__":
    main()
