"""A small Llama, trained from scratch, so that it meets each fact exactly as often as the shards that it reads do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    """One pass over the corpus, in the order of its files."""
    train_on(_shards_of(folder), {shards: checkpoint(folder, shards) for shards in CHECKPOINTS}, folder, seed)


def train_on(files: Sequence[Path], checkpoints: Mapping[int, Path], folder: Path, seed: int) -> None:
    """Reads the files in turn, and saves the model after each number of reads in `checkpoints`.

    The words are always those of the folder's own corpus, so that runs on changed corpora start from the same weights.
    """
    logging.disable_progress_bar()
    torch.manual_seed(seed)
    subjects = pd.read_csv(folder / "facts.csv")["subject"]
    tokenizer = _tokenizer([*(text for file in _shards_of(folder) for text in _texts(file)), *subjects])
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
    for seen, file in enumerate(files, 1):
        losses = []
        for batch in _batches(tokenizer(_texts(file))["input_ids"]):
            loss = model(**batch, use_cache=False).loss
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            losses.append(loss.item())
        print(f"train: shard {seen} of {len(files)}, loss {sum(losses) / len(losses):.3f}", flush=True)
        if seen in checkpoints:
            model.save_pretrained(checkpoints[seen])
            tokenizer.save_pretrained(checkpoints[seen])


def _shards_of(folder: Path) -> list[Path]:
    return sorted((folder / "corpus").iterdir())


def _texts(file: Path) -> list[str]:
    return pd.read_parquet(file)["text"].tolist()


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
