"""Hugging Face transformers on the CPU.

Its own `generate` is not used. It keeps finished rows in the batch, reads a shared opening once for
each row, and has one seed for all of them.
"""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

from exposure.models.engines.base import Sampling
from exposure.models.engines.in_process import Continuation, InProcessEngine
from exposure.models.hub import load_model
from exposure.settings import TransformersSettings

# A batch of long prompts has fewer rows, so that one of them cannot exhaust the memory.
_TOKENS_PER_ROW = 128


class TransformersEngine(InProcessEngine):
    def __init__(self, settings: TransformersSettings, revision: str) -> None:
        super().__init__(settings, revision)
        self._batch_size = settings.batch_size
        self._model = load_model(
            "AutoModelForCausalLM", settings.name, revision, settings.trust_remote_code, dtype=settings.dtype
        )
        config = self._model.config.get_text_config()
        self._context_length = getattr(config, "max_position_embeddings", self._tokenizer.model_max_length)

    def close(self) -> None:
        del self._model

    @torch.inference_mode()
    def _continue(self, prompts: list[list[int]], max_tokens: int, sampling: Sampling | None) -> list[Continuation]:
        done: list[Continuation] = [([], []) for _ in prompts]
        stops = set(self._stop_tokens)
        for rows in self._batches(prompts):
            batch = _Batch(self._model, [prompts[row] for row in rows])
            chances = {row: np.random.default_rng(sampling.seeds[row]) for row in rows} if sampling else {}
            for step in range(1, max_tokens + 1):
                logprobs = batch.logits.float().log_softmax(-1)
                drawn = [chances[row].random() for row in rows if sampling]
                tokens = _sample(logprobs, sampling, drawn) if sampling else logprobs.argmax(-1)
                scores = logprobs.gather(1, tokens[:, None])[:, 0]
                for row, token, score in zip(rows, tokens.tolist(), scores.tolist(), strict=True):
                    done[row][0].append(token)
                    done[row][1].append(score)
                going = [place for place, token in enumerate(tokens.tolist()) if token not in stops]
                if not going or step == max_tokens:
                    break
                rows = [rows[place] for place in going]
                batch.keep(going)
                batch.feed(tokens[going, None])
        return done

    @torch.inference_mode()
    def _next_logprobs(self, prompts: list[list[int]], tokens: list[int]) -> list[list[float]]:
        found: dict[int, list[float]] = {}
        for rows in self._batches(prompts):
            logits = _Batch(self._model, [prompts[row] for row in rows]).logits
            found.update(zip(rows, logits.float().log_softmax(-1)[:, tokens].tolist(), strict=True))
        return [found[row] for row in range(len(prompts))]

    def _batches(self, prompts: list[list[int]]) -> Iterator[list[int]]:
        waiting = sorted(range(len(prompts)), key=lambda index: (-len(prompts[index]), prompts[index]))
        while waiting:
            rows = max(1, self._batch_size * _TOKENS_PER_ROW // max(len(prompts[waiting[0]]), _TOKENS_PER_ROW))
            yield waiting[:rows]
            waiting = waiting[rows:]


class _Batch:
    """Prompts that are being continued. `logits` are those of each row's next token."""

    def __init__(self, model: Any, prompts: list[list[int]]) -> None:
        self._model, self._takes = model, inspect.signature(model.forward).parameters
        self._cache: Any = None
        distinct = sorted(set(map(tuple, prompts)))
        # Padding may lie between the shared opening and the rest only if every layer sees all earlier tokens.
        is_plain = "position_ids" in self._takes and all(
            type(layer) is DynamicLayer for layer in DynamicCache(config=model.config).layers
        )
        most = min(map(len, distinct)) - 1 if is_plain else 0
        shared = next((n for n in range(most) if distinct[0][n] != distinct[-1][n]), most)
        self._tokens = self._mask = torch.zeros((1, 0), dtype=torch.long)
        if shared:
            self.feed(torch.tensor([distinct[0][:shared]]))
        self.keep([0] * len(distinct))
        width = max(map(len, distinct))
        self.feed(
            torch.tensor([[0] * (width - len(ids)) + list(ids[shared:]) for ids in distinct]),
            torch.tensor([[0] * (width - len(ids)) + [1] * (len(ids) - shared) for ids in distinct]),
        )
        self.keep([distinct.index(tuple(prompt)) for prompt in prompts])

    def feed(self, tokens: Any, mask: Any = None) -> None:
        self._tokens = torch.cat([self._tokens, tokens], 1)
        self._mask = torch.cat([self._mask, torch.ones_like(tokens) if mask is None else mask], 1)
        unread = self._tokens if self._cache is None else tokens
        offered = {
            "position_ids": (self._mask.cumsum(1) - 1).clamp(min=0)[:, -unread.shape[1] :],
            "past_key_values": self._cache,
            "logits_to_keep": 1,
        }
        options = {name: value for name, value in offered.items() if name in self._takes}
        output = self._model(input_ids=unread, attention_mask=self._mask, use_cache=True, **options)
        self._cache, self.logits = getattr(output, "past_key_values", None), output.logits[:, -1]

    def keep(self, rows: list[int]) -> None:
        """Drops, repeats or reorders rows."""
        if rows == list(range(len(self._tokens))):
            return
        self._tokens, self._mask = self._tokens[rows], self._mask[rows]
        if self._tokens.shape[1]:
            self.logits = self.logits[rows]
        if self._cache is not None:
            self._cache.reorder_cache(torch.tensor(rows))


def _sample(logprobs: Any, sampling: Sampling, drawn: list[float]) -> Any:
    """Each row's token at which the running total of probability passes its own random number."""
    shares = (logprobs.double() / sampling.temperature).softmax(-1)
    if sampling.top_p < 1:
        ranked, order = shares.sort(-1, descending=True)
        shares = shares.scatter(-1, order, ranked * (ranked.cumsum(-1) - ranked < sampling.top_p))
    totals = shares.cumsum(-1)
    return torch.searchsorted(totals, torch.tensor(drawn, dtype=totals.dtype)[:, None] * totals[:, -1:])[:, 0]
