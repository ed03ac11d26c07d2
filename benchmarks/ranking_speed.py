"""The ranking protocol beside lm-pub-quiz on BEAR: whether they choose the same option, and the CPU time of each.

lm-pub-quiz is no dependency of Exposure. Install it into a folder of its own, and put that folder on PYTHONPATH.
"""

import argparse
import json
import random
import shutil
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, cast

import torch

from exposure.cli import load_settings
from exposure.facts.catalogue import Catalogue
from exposure.items.files import read_items
from exposure.items.questions import TEMPLATE, question_row
from exposure.language.packs import ENGLISH
from exposure.models.engines import engine_class, open_engine, resolve_revision
from exposure.rows import ItemRow, TaskRow
from exposure.stages.answer.options import Options, rank
from exposure.stages.answer.tasks import in_reading_order

METADATA, BATCH_SIZE = "metadata_relations.json", 32


class Run(NamedTuple):
    choices: dict[str, str | None]
    """The likeliest option, by item id."""
    cpu_seconds: float


def write_sample(bear: Path, folder: Path, per_relation: int, seed: int) -> None:
    """Each relation keeps all its options, however few of its facts are drawn."""
    shutil.copy(bear / METADATA, folder)
    chance = random.Random(seed)
    for file in sorted(bear.glob("P*.jsonl")):
        lines = file.read_text(encoding="utf-8").splitlines()
        drawn = chance.sample(lines, min(per_relation, len(lines)))
        (folder / file.name).write_text("\n".join(drawn) + "\n", encoding="utf-8")


def run_exposure(folder: Path, model: str, template: int) -> Run:
    settings = load_settings(["model=transformers", f"model.name={model}", "model.device=cpu"])
    catalogue, step = Catalogue.load(language=ENGLISH), engine_class(settings.model).step
    items = [cast(ItemRow, vars(item)) for item in read_items(str(folder), catalogue)]
    with open_engine(settings.model, resolve_revision(settings.model)) as engine:
        started = time.process_time()
        options = Options(items, catalogue, template, settings.answer.most_options, settings.seed)
        questions = [question_row(item, TEMPLATE, None) for item in items]
        tasks = list(in_reading_order(cast(TaskRow, each | {"choice": options.of(each)}) for each in questions))
        lots = (rank(engine, tasks[first : first + step], "default") for first in range(0, len(tasks), step))
        choices = [each.text for lot in lots for each in lot]
        seconds = time.process_time() - started
    return Run({task["item_id"]: choice for task, choice in zip(tasks, choices, strict=True)}, seconds)


def run_lm_pub_quiz(folder: Path, model: str, template: int) -> Run:
    library = import_module("lm_pub_quiz")
    dataset = library.Dataset.from_path(folder)
    evaluator = library.Evaluator.from_model(model, model_type="CLM", device="cpu")
    # The library loads a model in the precision that it was saved in, and 16 bits are slow on a CPU.
    evaluator.model.float()
    started = time.process_time()
    results = list(evaluator.evaluate_dataset(dataset, template_index=template - 1, batch_size=BATCH_SIZE))
    seconds = time.process_time() - started
    metadata, choices = json.loads((folder / METADATA).read_text(encoding="utf-8")), {}
    for result in results:
        labels = metadata[result.relation_code]["answer_space_labels"]
        for row in result.instance_table.to_dict("records"):
            best = max(range(len(labels)), key=row["pll_scores"].__getitem__)
            choices[f"{result.relation_code}-{row['sub_id']}-{row['obj_id']}"] = labels[best]
    return Run(choices, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bear", type=Path, help=f"the folder with BEAR's P*.jsonl and {METADATA}")
    parser.add_argument("--model", default="distilbert/distilgpt2")
    parser.add_argument("--per-relation", type=int, default=5, help="how many facts to draw from each relation")
    parser.add_argument("--template", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as name:
        write_sample(arguments.bear, Path(name), arguments.per_relation, arguments.seed)
        theirs, ours = (run(Path(name), arguments.model, arguments.template) for run in (run_lm_pub_quiz, run_exposure))
    differing = {item: [ours.choices.get(item), best] for item, best in theirs.choices.items()}
    differing = {item: pair for item, pair in differing.items() if pair[0] != pair[1]}
    figures = {
        "facts": len(theirs.choices),
        "same_choice": round(1 - len(differing) / len(theirs.choices), 4),
        "exposure_cpu_s": round(ours.cpu_seconds, 1),
        "lm_pub_quiz_cpu_s": round(theirs.cpu_seconds, 1),
        "times_as_fast": round(theirs.cpu_seconds / ours.cpu_seconds, 2),
        "differing": differing,
    }
    print(json.dumps(figures, ensure_ascii=False))


if __name__ == "__main__":
    main()
