"""The log-probabilities of whole statements under a transformers model, with each shared opening computed once.

Statements that start alike form a tree of tokens. A tree is read in one row of a batch: each token has the position
that it has in its statement, and a mask lets it see only the tokens before it in that statement.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from exposure.progress import say

# Attention is slow in long rows, so a tree has about this many tokens past its first statement.
_BRANCH_TOKENS = 192
_TOKENS_PER_ROW = 32
# How far rounding may move a token's log-probability, on average.
_ROUNDING_IN_32_BITS, _ROUNDING_IN_16_BITS = 0.005, 0.2

Tokens = tuple[int, ...]


@dataclass
class _Tree:
    tokens: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    paths: dict[Tokens, list[int]] = field(default_factory=dict)
    """For each statement, the places in `tokens` of all its tokens but the last, which predicts nothing."""

    def add(self, statement: Tokens) -> None:
        """Statements must come in sorted order, so that the one before shares the longest opening."""
        last, path = next(reversed(self.paths.items()), ((), []))
        most = min(len(path), len(statement) - 1)
        path = path[: next((n for n in range(most) if last[n] != statement[n]), most)]
        for position in range(len(path), len(statement) - 1):
            path.append(len(self.tokens))
            self.tokens.append(statement[position])
            self.positions.append(position)
        self.paths[statement] = path


class Likelihood:
    def __init__(self, model: Any, batch_size: int, can_share_openings: bool) -> None:
        self._model, self._shares = model, can_share_openings
        self._batch_tokens = batch_size * _TOKENS_PER_ROW

    @torch.inference_mode()
    def totals(self, sequences: Sequence[Sequence[int]]) -> list[float]:
        """For each sequence, the sum of the log-probabilities of all its tokens but the first."""
        statements = sorted(set(map(tuple, sequences)))
        found = self._read_as_trees(statements) if self._shares else None
        if found is None:
            if self._shares:
                say(f"warning: {self._model.name_or_path} cannot share the openings of statements, so it ranks slowly")
            self._shares = False
            found = self._read(list(_trees(statements, branch_tokens=0)))
        return [sum(found[tuple(each)]) for each in sequences]

    def _read_as_trees(self, statements: list[Tokens]) -> dict[Tokens, list[float]] | None:
        """Gives None if the model does not follow the mask and the positions, which a plain pass shows."""
        trees = list(_trees(statements, _BRANCH_TOKENS))
        try:
            found = self._read(trees)
        except torch.cuda.OutOfMemoryError:
            raise
        except (AssertionError, IndexError, RuntimeError, TypeError, ValueError):
            return None
        # The last statement of the largest tree has the most tokens in its row that it must not see.
        witness = next(reversed(max(trees, key=lambda tree: len(tree.tokens)).paths))
        plain = self._read(list(_trees([witness], branch_tokens=0)))[witness]
        moved = sum(abs(ours - theirs) for ours, theirs in zip(found[witness], plain, strict=True)) / len(plain)
        allowed = _ROUNDING_IN_32_BITS if self._model.dtype.itemsize >= 4 else _ROUNDING_IN_16_BITS
        return found if moved <= allowed else None

    def _read(self, trees: list[_Tree]) -> dict[Tokens, list[float]]:
        """Gives the log-probability of each token of each statement, from the second on."""
        found: dict[Tokens, list[float]] = {}
        trees, first = sorted(trees, key=lambda tree: -len(tree.tokens)), 0
        while first < len(trees):
            batch = trees[first : first + max(1, self._batch_tokens // len(trees[first].tokens))]
            first += len(batch)
            for tree, logits in zip(batch, self._logits(batch), strict=True):
                places = [place for path in tree.paths.values() for place in path]
                following = [token for statement in tree.paths for token in statement[1:]]
                logprobs = iter(logits.float().log_softmax(-1)[places, following].tolist())
                found |= {statement: [next(logprobs) for _ in path] for statement, path in tree.paths.items()}
        return found

    def _logits(self, trees: list[_Tree]) -> Any:
        width, device, dtype = len(trees[0].tokens), self._model.device, self._model.dtype

        def padded(rows: list[list[int]]) -> Any:
            return torch.tensor([row + [0] * (width - len(row)) for row in rows], device=device)

        arguments = {"input_ids": padded([tree.tokens for tree in trees]), "use_cache": False}
        if any(len(tree.paths) > 1 for tree in trees):
            positions = padded([tree.positions for tree in trees])
            hidden = torch.zeros((len(trees), 1, width, width), dtype=dtype, device=device)
            hidden.masked_fill_(~_ancestors(positions)[:, None], torch.finfo(dtype).min)
            arguments |= {"position_ids": positions, "attention_mask": hidden}
        else:
            # The padding comes last, where no token of a statement can see it.
            arguments["attention_mask"] = torch.ones_like(arguments["input_ids"])
        return self._model(**arguments).logits


def _trees(statements: list[Tokens], branch_tokens: int) -> Iterator[_Tree]:
    tree, limit = _Tree(), 0
    for statement in statements:
        if tree.paths and len(tree.tokens) >= limit:
            yield tree
            tree = _Tree()
        if not tree.paths:
            limit = len(statement) - 1 + branch_tokens
        tree.add(statement)
    yield tree


def _ancestors(positions: Any) -> Any:
    """Says for each token of each row which tokens it may see: itself, and those before it in its statement.

    A tree is laid out depth first. So an earlier token is an ancestor if no token since has had a position as low.
    """
    places = torch.arange(positions.shape[1], device=positions.device)
    is_later = places[:, None] > places[None, :]
    has_left = (is_later & (positions[:, :, None] <= positions[:, None, :])).cumsum(1) > 0
    return (places[:, None] >= places[None, :]) & ~has_left
