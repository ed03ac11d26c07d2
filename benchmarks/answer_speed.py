"""The transformers engine beside the library's `generate`, in batches and on one prompt at a time."""

import argparse
import random
import time
from typing import Any, cast

import torch
from harness import show

from exposure.cli import load_settings
from exposure.facts.catalogue import Catalogue
from exposure.items.files import read_items
from exposure.items.questions import write_question
from exposure.language.packs import ENGLISH
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.hub import load_model, load_tokenizer
from exposure.rows import ItemRow
from exposure.stages.answer.examiner import prompt_of

PROMPTS, PROMPTS_ONE_AT_A_TIME, BATCH_SIZE = 128, 16, 32


def generate(model: Any, tokenizer: Any, prompts: list[str], batch_size: int, limit: int) -> dict[str, str]:
    """Prompts of like length share a batch, as they do in the engine."""
    prompts = sorted(prompts, key=lambda prompt: len(tokenizer(prompt)["input_ids"]))
    answers: dict[str, str] = {}
    for first in range(0, len(prompts), batch_size):
        batch = prompts[first : first + batch_size]
        given = tokenizer(batch, add_special_tokens=False, padding=True, padding_side="left", return_tensors="pt")
        with torch.inference_mode():
            output = model.generate(**given, max_new_tokens=limit, do_sample=False)[:, given["input_ids"].shape[1] :]
        answers.update(
            zip(batch, map(str.strip, tokenizer.batch_decode(output, skip_special_tokens=True)), strict=True)
        )
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", help="facts, such as BEAR's folder")
    parser.add_argument("keys", nargs="*", metavar="key=value", help="further settings")
    arguments = parser.parse_args()
    settings = load_settings(["model=transformers", f"model.batch_size={BATCH_SIZE}", *arguments.keys])
    catalogue = Catalogue.load(language=ENGLISH)
    items = read_items(arguments.items, catalogue)
    questions = [each for item in items if (each := write_question(cast(ItemRow, vars(item)), catalogue))]
    prompts = [prompt_of("answer", each) for each in random.Random(0).sample(questions, PROMPTS)]
    name, revision, limit = str(settings.model.name), resolve_revision(settings.model), settings.answer.max_tokens
    torch.set_num_threads(1)
    with open_engine(settings.model, revision) as engine:
        started = time.process_time()
        ours = engine.generate(prompts, limit)
        figures = {"engine_per_s": PROMPTS / (time.process_time() - started)}
    tokenizer = load_tokenizer(name, revision)
    model = load_model("AutoModelForCausalLM", name, revision, dtype="float32")
    for way, batch_size, sample in (("batched", BATCH_SIZE, ours), ("one_at_a_time", 1, ours[:PROMPTS_ONE_AT_A_TIME])):
        started = time.process_time()
        theirs = generate(model, tokenizer, [each.prompt for each in sample], batch_size, limit)
        figures[f"{way}_per_s"] = len(sample) / (time.process_time() - started)
        figures[f"times_{way}"] = figures["engine_per_s"] / figures[f"{way}_per_s"]
        figures[f"same_as_{way}"] = sum(theirs[each.prompt] == each.text for each in sample) / len(sample)
    show(name, **figures)


if __name__ == "__main__":
    main()
