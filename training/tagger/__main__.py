"""Trains the multilingual tagger on DocRED's English names, and on those that `teach.py` found in other languages."""

import argparse
import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from safetensors.torch import save

from exposure.language import gazetteer
from exposure.models.hub import load_tokenizer
from exposure.models.taggers.multilingual import ADAPTER, DESIGN, LABELS, untrained
from exposure.progress import progress, say
from training.sources import Sources, split_of

_TOKENS_PER_BATCH, _WARM_UP = 700, 0.05
# If the updates learn as fast as the head, they make all tokens alike before the head can tell any apart.
_RATE_OF_UPDATES, _RATE_OF_THE_HEAD = 5e-4, 1e-2
_ENGLISH_SENTENCES = 11_000
_IGNORED, _REPORT_EVERY = -100, 25


class Tagged(NamedTuple):
    text: str
    names: list[tuple[int, int, str]]


def english(data: Path) -> Iterator[Tagged]:
    sources = Sources(data)
    with gzip.open(data / "docred.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            topic = row["entities"][0]["names"]
            if split_of(topic[0]) != "train" or sources.is_reserved(*topic):
                continue
            # DocRED takes "American" for a place, and the other sources take no such adjective for a name.
            names = [
                (*mention["span"], entity["type"])
                for entity in row["entities"]
                for mention in entity["mentions"]
                if f"B-{entity['type']}" in LABELS
                and row["text"][slice(*mention["span"])] not in gazetteer.nationalities()
            ]
            for start, end in row["sentences"]:
                inside = [(a - start, b - start, kind) for a, b, kind in names if start <= a and b <= end]
                yield Tagged(row["text"][start:end], inside)


def encoded(tagged: Tagged, tokenizer: Any) -> tuple[list[int], list[int]]:
    """Every piece has a label, since this tokenizer takes a whole Chinese sentence for one word."""
    encoding = tokenizer(tagged.text, return_offsets_mapping=True, truncation=True, max_length=256)
    offsets = encoding["offset_mapping"]
    labels = [0 if tagged.text[start:end].strip() else _IGNORED for start, end in offsets]
    for start, end, kind in tagged.names:
        pieces = [number for number, (a, b) in enumerate(offsets) if a < end and start < b and labels[number] == 0]
        for number in pieces:
            labels[number] = LABELS.index(f"{'B' if number == pieces[0] else 'I'}-{kind}")
    return encoding["input_ids"], labels


def batches(rows: list[tuple[list[int], list[int]]]) -> Iterator[list[tuple[list[int], list[int]]]]:
    batch: list[tuple[list[int], list[int]]] = []
    for row in sorted(rows, key=lambda row: len(row[0])):
        batch.append(row)
        if len(batch) * len(row[0]) >= _TOKENS_PER_BATCH:
            yield batch
            batch = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the training data of the relation model")
    parser.add_argument("taught", type=Path, nargs="+", help="the files that teach.py wrote")
    arguments = parser.parse_args()
    chance = random.Random(0)
    torch.manual_seed(0)
    tagged = chance.sample(list(english(arguments.data)), _ENGLISH_SENTENCES)
    for file in arguments.taught:
        with file.open(encoding="utf-8") as lines:
            rows = [Tagged(**json.loads(line)) for line in lines]
        tagged += [each for each in rows if split_of(each.text) != "test"]
    tokenizer, model = load_tokenizer(DESIGN.base, DESIGN.revision), untrained(DESIGN)
    steps = list(batches([encoded(each, tokenizer) for each in tagged]))
    chance.shuffle(steps)
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    groups = [
        {"params": [each for name, each in weights.items() if ("classifier" in name) == is_head]} for is_head in (0, 1)
    ]
    optimiser = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [_RATE_OF_UPDATES, _RATE_OF_THE_HEAD],
        len(steps),
        pct_start=_WARM_UP,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    losses = []
    with progress("train", len(steps), "batches") as update:
        for number, batch in enumerate(steps, 1):
            tokens, labels = (
                torch.nn.utils.rnn.pad_sequence([torch.tensor(row[part]) for row in batch], True, padding)
                for part, padding in ((0, tokenizer.pad_token_id), (1, _IGNORED))
            )
            loss = model(input_ids=tokens, attention_mask=tokens != tokenizer.pad_token_id, labels=labels).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            update(number)
            losses.append(loss.item())
            if number % _REPORT_EVERY == 0:
                say(f"train: the loss is {fmean(losses[-_REPORT_EVERY:]):.3f}")
    ADAPTER.write_bytes(save({name: weight.detach().half() for name, weight in weights.items()}))


if __name__ == "__main__":
    main()
