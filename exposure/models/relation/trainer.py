"""Trains an adapter. A run is seeded, and one that was stopped goes on from its checkpoint to the same weights."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from exposure.identity import fingerprint
from exposure.models.relation.folder import ADAPTER, Calibration, Design, ModelFolder
from exposure.models.relation.query import AnswerExample, Example

CHECKPOINT = "exposure-checkpoint.safetensors"
_CHECKPOINT_SECONDS = 180
# Rows of like length share a batch, which saves padding. A step takes several batches, so that it mixes kinds of row.
_BATCH_SIZE, _ROUNDED_BATCH_SIZE, _SORTED_TOGETHER = 4, 16, 512
_WARM_UP, _FASTER_IF_NEW = 0.04, 40
_WEIGHT_OF_DERIVED_LABELS = 0.5

Batch = list[tuple[Any, Example | AnswerExample]]
OnStep = Callable[[int, int, float], None]
"""Takes the steps that are done, the number of steps in all, and the last step's loss."""


def train(
    examples: Sequence[Example | AnswerExample],
    start: Design | ModelFolder,
    output: Path,
    learning_rate: float,
    seed: int = 0,
    on_step: OnStep | None = None,
    last_step: int | None = None,
    step_size: int = 16,
    design: Design | None = None,
) -> ModelFolder:
    """Reads the examples once, in about their order, and writes a model that is not yet calibrated to `output`.

    The learning rate falls to zero over all the examples. With `last_step`, the run ends before it has fallen.
    `step_size` is the number of examples in a step. A `design` may have more weights than the model in `start`.
    """
    design = design or (start if isinstance(start, Design) else start.description.design)
    torch.manual_seed(seed)
    network = design.network()
    if isinstance(start, ModelFolder):
        earlier = network if design == start.description.design else start.description.design.network()
        earlier.load_adapter(start.path / ADAPTER)
        network.load_state_dict(earlier.state_dict(), strict=False)
        del earlier
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    weights = network.adapter()
    # These weights start from nothing, and would stay too small at the rate that suits the base's weights.
    is_new = {name: design.sees_names and name.startswith(("roles", "edges")) for name in weights}
    groups = [{"params": [weights[name] for name in weights if is_new[name] == new]} for new in (False, True)]
    optimizer = torch.optim.AdamW(groups, learning_rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    # Where the processor multiplies bfloat16 itself, that is two to three times as fast, but only in larger batches.
    has_bfloat16 = torch.cuda.is_available() or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    is_rounded = design.sees_names and has_bfloat16
    batch_size = _ROUNDED_BATCH_SIZE if is_rounded else _BATCH_SIZE
    batches_in_a_step = ceil(step_size / batch_size)
    planned = ceil(len(examples) / (batch_size * batches_in_a_step))
    last_step = min(last_step or planned, planned)
    origin = start.model_dump() if isinstance(start, Design) else start.revision
    run = fingerprint(origin, examples, learning_rate, seed, step_size)
    output.mkdir(parents=True, exist_ok=True)
    done = _resume(output / CHECKPOINT, run, network, optimizer)
    saved_at = time.monotonic()
    batches = _batches(examples, design.encoder(), batch_size, random.Random(seed))
    batches = islice(batches, done * batches_in_a_step, None)
    for number in range(done + 1, last_step + 1):
        rising, falling = number / (_WARM_UP * planned), (planned - number + 1) / planned / (1 - _WARM_UP)
        for group, factor in zip(optimizer.param_groups, (1, _FASTER_IF_NEW), strict=True):
            group["lr"] = factor * learning_rate * min(rising, falling, 1)
        step = list(islice(batches, batches_in_a_step))
        if network.verdict.weight.is_cuda:
            # A GPU loses nothing to padding, and much to small batches. The gradient is the same.
            step = [[row for batch in step for row in batch]]
        with torch.autocast(network.verdict.weight.device.type, torch.bfloat16, enabled=is_rounded):
            losses = [_loss(network, batch, step_size) for batch in step]
        loss = torch.stack(losses).sum()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or number == last_step:
            _save(output / CHECKPOINT, run, number, network, optimizer)
            saved_at = time.monotonic()
        if on_step:
            on_step(number, last_step, loss.item())
    network.save_adapter(output / ADAPTER)
    return ModelFolder.describe(output, design, Calibration())


def _batches(
    examples: Sequence[Example | AnswerExample], encoder: Any, size: int, chance: random.Random
) -> Iterator[Batch]:
    for first in range(0, len(examples), _SORTED_TOGETHER):
        rows = [(encoder.encode(each.query), each) for each in examples[first : first + _SORTED_TOGETHER]]
        rows.sort(key=lambda row: len(row[0].tokens))
        alike = [rows[index : index + size] for index in range(0, len(rows), size)]
        yield from chance.sample(alike, len(alike))


def _loss(network: Any, batch: Batch, step_size: int) -> torch.Tensor:
    outputs = network.log_odds([row for row, _ in batch]).float()
    has_spans = isinstance(batch[0][1], AnswerExample)
    log_odds = outputs[:, :1] if has_spans else outputs
    targets, weights = torch.zeros(log_odds.shape), torch.zeros(log_odds.shape)
    for index, (_, example) in enumerate(batch):
        targets[index, : len(example.stated)] = torch.tensor(example.stated)
        weights[index, : len(example.stated)] = _WEIGHT_OF_DERIVED_LABELS
    weights[:, 0] = 1
    targets, weights = targets.to(log_odds.device), weights.to(log_odds.device)
    loss = torch.nn.functional.binary_cross_entropy_with_logits(log_odds, targets, weights, reduction="sum")
    return (loss + network.span_loss(outputs, batch) if has_spans else loss) / step_size


def _save(file: Path, run: str, done: int, network: Any, optimizer: torch.optim.Optimizer) -> None:
    tensors = {}
    for name, weight in network.adapter().items():
        tensors[name] = weight.detach()
        tensors |= {f"{name}/{key}": value for key, value in optimizer.state[weight].items()}
    partial = file.with_suffix(".partial")
    save_file(tensors, partial, {"run": run, "done": str(done)})
    partial.replace(file)


def _resume(file: Path, run: str, network: Any, optimizer: torch.optim.Optimizer) -> int:
    """Loads the checkpoint if it is of this very run, and returns the number of steps that are done."""
    if not file.exists():
        return 0
    with safe_open(file, "pt") as checkpoint:
        notes = checkpoint.metadata()
    if notes["run"] != run:
        return 0
    tensors = load_file(file, device=str(network.verdict.weight.device))
    for name, weight in network.adapter().items():
        weight.data.copy_(tensors[name])
        optimizer.state[weight] = {key: tensors[f"{name}/{key}"].clone() for key in ("step", "exp_avg", "exp_avg_sq")}
    return int(notes["done"])
