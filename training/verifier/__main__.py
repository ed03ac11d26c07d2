"""Rebuilds the shipped verifier from public data and its own labels: `python -m training.verifier --data DIR`."""

import random
from collections.abc import Sequence
from math import log
from pathlib import Path

import numpy as np

from exposure.models.relation.finetuning import Figures, fit_calibration
from exposure.models.relation.folder import ModelFolder
from exposure.models.relation.query import Example
from exposure.models.relation.runtime import Int8Backend, load_relation_model
from training.command_line import parser_for, run, ship, show_step
from training.sources import Sources, Split
from training.verifier import recipe
from training.verifier.labels import labelled


def main() -> None:
    arguments = parser_for("training.verifier", __doc__, "shipped", "build/verifier").parse_args()
    sources = Sources(arguments.data)
    model = load_relation_model(arguments.evaluate or _trained(sources, arguments.output), "cpu")
    for name, rows in _evaluated(sources, arguments.split).items():
        scores = [each[0] for each in model.scores([row.query for row in rows])]
        print(f"{name} ({arguments.split}): {Figures.of(scores, [row.stated[0] for row in rows])}")
    if arguments.ship and not arguments.evaluate:
        ship(model.folder.path, "shipped")


def _evaluated(sources: Sources, split: Split) -> dict[str, Sequence[Example]]:
    web, names = list(labelled(sources, "english", split)), recipe.InventedNames(random.Random(0))
    return {
        "web passages": web,
        "the same, with invented names": list(map(names.in_place_of_real_ones, web)),
        "hard passages, most of them for false facts": list(labelled(sources, "false_facts", split)),
        "German, Spanish, French and Chinese": list(labelled(sources, "languages", split)),
        "WebRED": list(sources.webred_as_typed(split)),
    }


def _trained(sources: Sources, output: Path) -> Path:
    from exposure.models.relation.trainer import train

    model = None
    for number, rate in enumerate(recipe.LEARNING_RATES):
        examples, folder = recipe.examples(sources, number), output / f"round{number}"
        model = train(
            examples, model or recipe.DESIGN, folder, rate, recipe.SEED, show_step, step_size=recipe.STEP_SIZE
        )
    assert model
    return calibrated(model, sources)


def calibrated(model: ModelFolder, sources: Sources) -> Path:
    dev = list(labelled(sources, "english", "dev"))
    log_odds = np.concatenate(Int8Backend(model).log_odds([each.query for each in dev]))
    calibration = fit_calibration(log_odds.tolist(), [each.stated[0] for each in dev])
    intercept = round(calibration.intercept - log(recipe.CAUTION), 3)
    return ModelFolder.describe(model.path, recipe.DESIGN, calibration.model_copy(update={"intercept": intercept})).path


if __name__ == "__main__":
    run(main)
