"""The transformers engine beside a loop that generates for one prompt at a time, as NanoKnow's does."""

import json
import random
import sys
import time
from typing import cast

import torch

from exposure.cli import load_settings
from exposure.facts.catalogue import Catalogue
from exposure.items.files import read_items
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.examiner import prompt_of
from exposure.models.hub import load_model, load_tokenizer
from exposure.quiz.questions import write_question
from exposure.rows import ItemRow

PROMPTS, PROMPTS_IN_THE_LOOP = 128, 32


def main(path: str, *overrides: str) -> None:
    settings, catalogue = load_settings(["model=transformers", *overrides]), Catalogue.load()
    questions = [
        each for item in read_items(path, catalogue) if (each := write_question(cast(ItemRow, vars(item)), catalogue))
    ]
    prompts = [prompt_of("answer", dict(each)) for each in random.Random(0).sample(questions, PROMPTS)]
    name, revision, limit = str(settings.model.name), resolve_revision(settings.model), settings.answer.max_tokens
    with open_engine(settings.model, revision) as engine:
        engine.generate(prompts[:2], 2)
        started = time.perf_counter()
        ours = engine.generate(prompts, limit)
        batched = len(prompts) / (time.perf_counter() - started)
    tokenizer, model = (
        load_tokenizer(name, revision),
        load_model("AutoModelForCausalLM", name, revision, dtype="float32"),
    )
    started, same = time.perf_counter(), 0
    for completion in ours[:PROMPTS_IN_THE_LOOP]:
        given = tokenizer(completion.prompt, add_special_tokens=False, return_tensors="pt")
        with torch.inference_mode():
            output = model.generate(**given, max_new_tokens=limit, do_sample=False)[0, given["input_ids"].shape[1] :]
        same += tokenizer.decode(output, skip_special_tokens=True).strip() == completion.text
    alone = PROMPTS_IN_THE_LOOP / (time.perf_counter() - started)
    figures = {
        "engine_per_s": batched,
        "loop_per_s": alone,
        "times": batched / alone,
        "same": same / PROMPTS_IN_THE_LOOP,
    }
    print(json.dumps({key: round(value, 2) for key, value in figures.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
