"""Rebuilds the shipped answer model and its error rates: `python -m training.answers --data DIR`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from exposure.models.relation.answer_model import load_answer_model
from exposure.models.relation.folder import ADAPTER, Calibration, ModelFolder
from training.answers import evaluation, rates, recipe
from training.answers.benchmarks import Benchmarks
from training.command_line import parser_for, run, ship, show_step
from training.sources import Sources


def main() -> None:
    arguments = parser_for("training.answers", __doc__, "answers", "build/answers").parse_args()
    sources, benchmarks = Sources(arguments.data), Benchmarks(arguments.data)
    model = load_answer_model(arguments.evaluate or _trained(sources, benchmarks, arguments.output), all_cores=True)
    for line in evaluation.figures(model, sources, benchmarks, arguments.split):
        print(line, flush=True)
    if arguments.ship and not arguments.evaluate:
        ship(model.folder.path, "answers")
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
    run(main)
