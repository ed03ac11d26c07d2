"""Rebuilds the masked relation model from public data: `python -m training --data DIR`."""

from pathlib import Path

import numpy as np

from exposure.models.relation.finetuning import fit_calibration
from exposure.models.relation.folder import ModelFolder
from exposure.models.relation.runtime import Int8Backend, load_relation_model
from training import evaluation, recipe
from training.command_line import parser_for, run, ship, show_step
from training.sources import Sources


def main() -> None:
    parser = parser_for("training", __doc__, "masked", "build/relation-model")
    parser.add_argument("--corpus", type=Path, help="the training corpus; by default ../corpus/mixed, seen from --data")
    arguments = parser.parse_args()
    sources = Sources(arguments.data, arguments.corpus)
    model = load_relation_model(arguments.evaluate or _trained(sources, arguments.output), "cpu")
    for name, figures in evaluation.figures(model, sources, arguments.split).items():
        print(f"{name} ({arguments.split}): {figures}")
    if arguments.ship and not arguments.evaluate:
        ship(model.folder.path, "masked")


def _trained(sources: Sources, output: Path) -> Path:
    from exposure.models.relation.trainer import train

    examples = recipe.examples(sources)
    model = train(
        examples, recipe.DESIGN, output, recipe.LEARNING_RATE, recipe.SEED, show_step, step_size=recipe.STEP_SIZE
    )
    dev = evaluation.part([*sources.web(), *sources.webred(), *sources.co_mentions()], "dev")
    log_odds = np.concatenate(Int8Backend(model).log_odds(list(map(evaluation.query_of, dev))))
    return ModelFolder.describe(output, recipe.DESIGN, fit_calibration(log_odds.tolist(), [p.stated for p in dev])).path


if __name__ == "__main__":
    run(main)
