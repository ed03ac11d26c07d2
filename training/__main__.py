"""Rebuilds the masked relation model from public data: `python -m training --data DIR`."""

import argparse
import shutil
import sys
from pathlib import Path

import numpy as np

from exposure.errors import ExposureError
from exposure.models.relation.finetuning import fit_calibration
from exposure.models.relation.folder import ADAPTER, DESCRIPTION, SHIPPED, ModelFolder
from exposure.models.relation.runtime import Int8Backend, load_relation_model
from exposure.progress import say
from training import evaluation, recipe
from training.sources import Sources

_STEPS_BETWEEN_LINES = 50


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of training files")
    parser.add_argument("--corpus", type=Path, help="the training corpus; by default ../corpus/mixed, seen from --data")
    parser.add_argument("--output", type=Path, default=Path("build/relation-model"), help="a stopped run goes on there")
    parser.add_argument("--ship", action="store_true", help="replace the model that comes with Exposure by the result")
    parser.add_argument(
        "--evaluate", type=Path, nargs="?", const=SHIPPED["masked"], help="only print a model folder's figures"
    )
    parser.add_argument("--split", choices=("dev", "test"), default="dev", help="the rows that give the figures")
    arguments = parser.parse_args()

    sources = Sources(arguments.data, arguments.corpus)
    folder = arguments.evaluate or _trained(sources, arguments.output)
    model = load_relation_model(folder, "cpu")
    for name, figures in evaluation.figures(model, sources, arguments.split).items():
        print(f"{name} ({arguments.split}): {figures}")
    if arguments.ship and not arguments.evaluate:
        for name in (ADAPTER, DESCRIPTION):
            shutil.copyfile(folder / name, SHIPPED["masked"] / name)


def _trained(sources: Sources, output: Path) -> Path:
    from exposure.models.relation.trainer import train

    def show(done: int, total: int, loss: float) -> None:
        if done % _STEPS_BETWEEN_LINES == 0:
            say(f"step {done:,} of {total:,}: loss {loss:.2f}")

    examples = recipe.examples(sources)
    model = train(examples, recipe.DESIGN, output, recipe.LEARNING_RATE, recipe.SEED, show, step_size=recipe.STEP_SIZE)
    dev = evaluation.part([*sources.web(), *sources.webred(), *sources.co_mentions()], "dev")
    log_odds = np.concatenate(Int8Backend(model).log_odds(list(map(evaluation.query_of, dev))))
    return ModelFolder.describe(output, recipe.DESIGN, fit_calibration(log_odds.tolist(), [p.stated for p in dev])).path


if __name__ == "__main__":
    try:
        main()
    except ExposureError as error:
        sys.exit(f"error: {error}")
