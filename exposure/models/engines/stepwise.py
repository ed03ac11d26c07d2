"""Scores statements one token at a time, for an engine that caches an opening only when it is asked for a next token.

vLLM is such an engine: a request for the log-probabilities of a prompt reads the whole prompt again.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile

Tokens = tuple[int, ...]
# A request costs about as much as reading this many tokens.
_REQUEST_COST = 8


class Steps:
    """A group of statements as their shared opening, and the places after it at which a next token is needed."""

    def __init__(self, statements: Sequence[Sequence[int]]) -> None:
        self._statements = list(map(tuple, statements))
        pairs = zip(min(self._statements), max(self._statements), strict=False)
        self.opening = [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
        self.following: dict[Tokens, set[int]] = defaultdict(set)
        """By the tokens between the opening and a place, the tokens that some statement has at that place."""
        for statement in self._statements:
            for place in range(len(self.opening), len(statement)):
                self.following[statement[len(self.opening) : place]].add(statement[place])

    def is_cheaper(self, block_size: int) -> bool:
        """The cache holds whole blocks of tokens, so each request reads the tokens after the last block again."""
        uncached = len(self.opening) % block_size
        cost = sum(_REQUEST_COST + uncached + len(between) for between in self.following)
        return len(self.opening) + cost < sum(map(len, self._statements))

    def totals(self, of_opening: float, logprobs: Mapping[tuple[Tokens, int], float]) -> list[float]:
        """`logprobs` has an entry for each key of `following` with each of its tokens."""
        start = len(self.opening)
        return [
            of_opening + sum(logprobs[each[start:place], each[place]] for place in range(start, len(each)))
            for each in self._statements
        ]
