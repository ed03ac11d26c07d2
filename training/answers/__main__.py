"""Rebuilds the shipped answer model and its error rates: `python -m training.answers --data DIR`."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from exposure.errors import ExposureError
from exposure.models.relation.answer_model import load_answer_model
from exposure.models.relation.folder import ADAPTER, DESCRIPTION, SHIPPED, Calibration, ModelFolder
from training.answers import evaluation, rates, recipe
from training.answers.benchmarks import Benchmarks
from training.sources import Sources
from training.verifier.__main__ import show_step


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.answers", description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder of training files, beside corpus/ and items/"
    )
    parser.add_argument("--output", type=Path, default=Path("build/answers"), help="a stopped run goes on there")
    parser.add_argument("--ship", action="store_true", help="replace the model that comes with Exposure by the result")
    parser.add_argument("--evaluate", nargs="?", const="answers", help="only print a model folder's figures")
    parser.add_argument("--split", choices=("dev", "test"), default="dev", help="the rows that give the figures")
    arguments = parser.parse_args()

    sources, benchmarks = Sources(arguments.data), Benchmarks(arguments.data)
    model = load_answer_model(arguments.evaluate or _trained(sources, benchmarks, arguments.output), all_cores=True)
    for line in evaluation.figures(model, sources, benchmarks, arguments.split):
        print(line, flush=True)
    if arguments.ship and not arguments.evaluate:
        for name in (ADAPTER, DESCRIPTION):
            shutil.copyfile(model.folder.path / name, SHIPPED["answers"] / name)
        rates.write(model, sources, benchmarks)


def _trained(sources: Sources, benchmarks: Benchmarks, output: Path) -> Path:
    from exposure.models.relation.trainer import train

    models = [ModelFolder.open("shipped")]
    for number, rate in enumerate(recipe.LEARNING_RATES):
        examples, folder = recipe.examples(sources, benchmarks, number), output / f"round{number}"
        models.append(
            train(
                examples,
                models[-1],
                folder,
                rate,
                recipe.SEED,
                show_step,
                step_size=recipe.STEP_SIZE,
                design=recipe.DESIGN,
            )
        )
    return averaged(models[1:], output).path


def averaged(rounds: Sequence[ModelFolder], output: Path) -> ModelFolder:
    network, sums = recipe.DESIGN.network(), dict[str, Any]()
    for model, share in zip(rounds, recipe.SHARES_OF_THE_ROUNDS, strict=True):
        network.load_adapter(model.path / ADAPTER)
        sums = {name: sums.get(name, 0) + share * weight.data for name, weight in network.adapter().items()}
    for name, weight in network.adapter().items():
        weight.data = sums[name]
    network.save_adapter(output / ADAPTER)
    return ModelFolder.describe(output, recipe.DESIGN, Calibration())


if __name__ == "__main__":
    try:
        main()
    except ExposureError as error:
        sys.exit(f"error: {error}")
