"""Our own decoding loop for a transformers model, and the check that it agrees with the library.

The library's `generate` is slower, because it keeps finished rows in the batch and reads a shared opening once for
each row (`benchmarks/answer_speed.py` compares the two). It also has only one seed for all rows.
"""

import inspect
from collections.abc import Collection, Iterator
from itertools import count
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

from exposure.errors import first_line
from exposure.models.engines.base import Sampling
from exposure.models.engines.in_process import Continuation
from exposure.models.hardware import mismatch
from exposure.progress import say

# A batch of long prompts has fewer rows, so that one of them cannot exhaust the memory.
_TOKENS_PER_ROW = 128
# Versions of transformers differ in what they call the cache.
_CACHE_NAMES = ("cache", "past_key_values")
# The share of the next token's probability that rounding may move, on average. Losing the cache moves over half.
_ROUNDING_IN_32_BITS, _ROUNDING_IN_16_BITS = 0.002, 0.15


class Decoder:
    def __init__(self, model: Any, batch_size: int) -> None:
        self._model, self._batch_size = model, batch_size
        self.device = model.device
        arguments = inspect.signature(model.forward).parameters
        self._cache_name = next((name for name in _CACHE_NAMES if name in arguments), None)
        if self._cache_name is None:
            say(f"warning: {model.name_or_path} takes no cache that Exposure knows, so it will answer slowly")
        # A model without this argument works out positions from the mask, which `check` confirms.
        self._takes_positions = "position_ids" in arguments
        self._can_skip_logits = "logits_to_keep" in arguments
        # Padding may lie between the shared opening and the rest only if every layer sees all earlier tokens.
        self.can_share_openings = self._takes_positions and all(
            type(layer) is DynamicLayer for layer in DynamicCache(config=model.config).layers
        )

    @torch.inference_mode()
    def check(self, text: list[int]) -> None:
        """Stops the run unless the loop predicts each next token as one plain pass of the library does.

        The rows are cut from `text` so as to use all that the loop does: a shared opening, padding, a repeated
        prompt, the cache, and a row that ends early. Both sides are given the same tokens, so a near tie is harmless.
        """
        rows = [text[: len(text) // 4] + text[len(text) // 2 :], text, text][: self._batch_size]
        expected = [self._model(input_ids=torch.tensor([row], device=self.device)).logits[0, -3:] for row in rows[:2]]
        expected = (expected + expected[-1:])[: len(rows)]
        problem = f"Exposure's decoding loop disagrees with transformers on {self._model.name_or_path}"
        libraries, remedy = ("transformers", "torch"), "try model.batch_size=1 or another engine"
        try:
            batch = _Batch(self, [row[:-2] for row in rows])
            first = batch.logits
            batch.feed(torch.tensor([row[-2:-1] for row in rows]))
            second = batch.logits
            batch.keep([0])
            batch.feed(torch.tensor([rows[0][-1:]]))
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            raise mismatch(f"{problem} ({first_line(error)})", libraries, remedy) from error
        ours = torch.cat([first, second, batch.logits])
        theirs = torch.stack([*(each[0] for each in expected), *(each[1] for each in expected), expected[0][2]])
        moved = float((ours.float().softmax(-1) - theirs.float().softmax(-1)).abs().sum(-1).mean()) / 2
        # Written with `not`, so that NaN fails too.
        if not moved <= (_ROUNDING_IN_32_BITS if self._model.dtype.itemsize >= 4 else _ROUNDING_IN_16_BITS):
            raise mismatch(f"{problem} (by {moved:.1%} of the probability)", libraries, remedy)

    @torch.inference_mode()
    def continuations(
        self, prompts: list[list[int]], limits: list[int], stops: Collection[int], sampling: Sampling | None
    ) -> list[Continuation]:
        done: list[Continuation] = [([], []) for _ in prompts]
        for rows in self._batches(prompts):
            batch = _Batch(self, [prompts[row] for row in rows])
            chances = {row: np.random.default_rng(sampling.seeds[row]) for row in rows} if sampling else {}
            for step in count(1):
                logprobs = batch.logits.float().log_softmax(-1)
                drawn = [chances[row].random() for row in rows if sampling]
                tokens = _sample(logprobs, sampling, drawn) if sampling else logprobs.argmax(-1)
                scores = logprobs.gather(1, tokens[:, None])[:, 0]
                for row, token, score in zip(rows, tokens.tolist(), scores.tolist(), strict=True):
                    done[row][0].append(token)
                    done[row][1].append(score)
                going = [n for n, row in enumerate(rows) if done[row][0][-1] not in stops and step < limits[row]]
                if not going:
                    break
                rows = [rows[place] for place in going]
                batch.keep(going)
                batch.feed(tokens[going, None])
        return done

    @torch.inference_mode()
    def next_logprobs(self, prompts: list[list[int]], tokens: list[int]) -> list[list[float]]:
        found: dict[int, list[float]] = {}
        for rows in self._batches(prompts):
            logits = _Batch(self, [prompts[row] for row in rows]).logits
            found.update(zip(rows, logits.float().log_softmax(-1)[:, tokens].tolist(), strict=True))
        return [found[row] for row in range(len(prompts))]

    def _batches(self, prompts: list[list[int]]) -> Iterator[list[int]]:
        waiting = sorted(range(len(prompts)), key=lambda index: (-len(prompts[index]), prompts[index]))
        while waiting:
            rows = max(1, self._batch_size * _TOKENS_PER_ROW // max(len(prompts[waiting[0]]), _TOKENS_PER_ROW))
            yield waiting[:rows]
            waiting = waiting[rows:]

    def forward(self, tokens: Any, mask: Any, cache: Any) -> tuple[Any, Any]:
        """Reads the tokens that `cache` lacks. Returns the next token's logits, and the new cache or None."""
        arguments = {"input_ids": tokens, "attention_mask": mask, "use_cache": self._cache_name is not None}
        if self._cache_name:
            arguments[self._cache_name] = cache
        if self._takes_positions:
            arguments["position_ids"] = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        if self._can_skip_logits:
            arguments["logits_to_keep"] = 1
        output = self._model(**arguments)
        return output.logits[:, -1], output.get(self._cache_name) if self._cache_name else None


class _Batch:
    """Prompts that are being continued. `logits` are those of each row's next token."""

    def __init__(self, decoder: Decoder, prompts: list[list[int]]) -> None:
        self._decoder = decoder
        self._cache: Any = None
        distinct = sorted(set(map(tuple, prompts)))
        most = min(map(len, distinct)) - 1 if decoder.can_share_openings else 0
        shared = next((n for n in range(most) if distinct[0][n] != distinct[-1][n]), most)
        self._tokens = self._mask = torch.zeros((1, 0), dtype=torch.long, device=decoder.device)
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
        tokens = tokens.to(self._decoder.device)
        self._tokens = torch.cat([self._tokens, tokens], 1)
        self._mask = torch.cat([self._mask, torch.ones_like(tokens) if mask is None else mask.to(tokens.device)], 1)
        unread = self._tokens if self._cache is None else tokens
        self.logits, self._cache = self._decoder.forward(unread, self._mask, self._cache)

    def keep(self, rows: list[int]) -> None:
        """Drops, repeats or reorders rows."""
        if rows == list(range(len(self._tokens))):
            return
        self._tokens, self._mask = self._tokens[rows], self._mask[rows]
        if self._tokens.shape[1]:
            self.logits = self.logits[rows]
        if self._cache is not None:
            self._cache.reorder_cache(torch.tensor(rows, device=self._decoder.device))


def _sample(logprobs: Any, sampling: Sampling, drawn: list[float]) -> Any:
    """Picks for each row the token at which the running total of probability passes the row's random number."""
    shares = (logprobs.double() / sampling.temperature).softmax(-1)
    if sampling.top_p < 1:
        ranked, order = shares.sort(-1, descending=True)
        shares = shares.scatter(-1, order, ranked * (ranked.cumsum(-1) - ranked < sampling.top_p))
    totals = shares.cumsum(-1)
    return torch.searchsorted(totals, totals.new_tensor(drawn)[:, None] * totals[:, -1:])[:, 0]
