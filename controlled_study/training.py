"""A small Llama, trained from scratch in one pass, so that it meets each fact as often as the corpus states it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast, logging

from controlled_study.files import CHECKPOINTS, checkpoint

_ROW, _ROWS = 96, 6
_WARM_UP = 50
_START, _UNKNOWN = "<s>", "<unk>"
_RATE, _EMBEDDING_RATE = 1e-3, 3e-2


def train(folder: Path, seed: int) -> None:
    logging.disable_progress_bar()
    torch.manual_seed(seed)
    shards = [pd.read_parquet(file)["text"].tolist() for file in sorted((folder / "corpus").iterdir())]
    subjects = pd.read_csv(folder / "facts.csv")["subject"]
    tokenizer = _tokenizer([*(text for shard in shards for text in shard), *subjects])
    sizes = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 2, "num_attention_heads": 4}
    model = LlamaForCausalLM(
        LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=_ROW, bos_token_id=0, eos_token_id=0, **sizes)
    )
    embedding = model.get_input_embeddings().weight
    others = [each for each in model.parameters() if each is not embedding]
    # A name's row gets a gradient only where the name occurs, so it needs far larger steps.
    groups = [{"params": [embedding], "lr": _EMBEDDING_RATE}, {"params": others, "lr": _RATE}]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    # No decay, so that the checkpoints differ only in what they have seen.
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1 / _WARM_UP, total_iters=_WARM_UP)
    for seen, texts in enumerate(shards, 1):
        losses = []
        for batch in _batches(tokenizer(texts)["input_ids"]):
            loss = model(**batch, use_cache=False).loss
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            losses.append(loss.item())
        print(f"train: shard {seen} of {len(shards)}, loss {sum(losses) / len(losses):.3f}", flush=True)
        if seen in CHECKPOINTS:
            model.save_pretrained(checkpoint(folder, seen))
            tokenizer.save_pretrained(checkpoint(folder, seen))


def _tokenizer(texts: Iterable[str]) -> Any:
    """One token for each word, unseen names too. Learnt merges would spell rare names longer than frequent ones."""
    splitter = pre_tokenizers.ByteLevel(add_prefix_space=True)
    words = sorted({word for text in texts for word, _ in splitter.pre_tokenize_str(text)})
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate([_START, _UNKNOWN, *words])}, _UNKNOWN))
    tokenizer.pre_tokenizer, tokenizer.decoder = splitter, decoders.ByteLevel()
    tokenizer.post_processor = processors.TemplateProcessing(single=f"{_START} $A", special_tokens=[(_START, 0)])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=_START, eos_token=_START, unk_token=_UNKNOWN)


def _batches(documents: list[list[int]]) -> Iterator[dict[str, Any]]:
    rows = _rows(documents)
    while batch := list(islice(rows, _ROWS)):
        tokens, positions = torch.tensor(batch).unbind(-1)
        yield {"input_ids": tokens, "position_ids": positions, "labels": tokens.masked_fill(positions == 0, -100)}


def _rows(documents: list[list[int]]) -> Iterator[list[tuple[int, int]]]:
    """Whole documents, as tokens and positions. Where the position starts again, so does attention."""
    row: list[tuple[int, int]] = []
    for document in documents:
        if len(row) + len(document) > _ROW:
            yield row + [(0, 0)] * (_ROW - len(row))
            row = []
        row += [(token, position) for position, token in enumerate(document)]
    yield row + [(0, 0)] * (_ROW - len(row))
