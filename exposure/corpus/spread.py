"""Decides where in a corpus the copies of a document go."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from exposure.corpus.inspection import Shard
from exposure.identity import key


class Spread:
    """A document's n occurrences lie one in each n-th of the corpus, at a random place within it.

    A model that reads the shards in order then meets them at a steady rate. Each place depends only on the seed and on
    the document, so tasks need not agree on anything, and a resumed run puts every copy where the first would have.
    """

    def __init__(self, shards: Sequence[Shard], seed: int) -> None:
        self._shards, self._seed = shards, seed
        members = defaultdict(list)
        for number, shard in enumerate(shards):
            if _size(shard):
                members[_kind(shard)].append(number)
        self._alike = {
            kind: (np.array(numbers), np.cumsum([0, *(_size(shards[each]) for each in numbers)]))
            for kind, numbers in members.items()
        }

    def places(self, shard: int, row: int, occurrences: int) -> Iterator[tuple[int, float]]:
        """Yields the number of a shard and a place in it for each copy. The original is one of the occurrences."""
        source = self._shards[shard]
        numbers, edges = self._alike[_kind(source)]
        chance = np.random.default_rng([self._seed, key(source.name), row])
        # How many rows a JSON file has is not known, so there the original is taken to lie at a random place.
        own = edges[numbers.searchsorted(shard)] + (row if source.group_rows else chance.random() * _size(source))
        parts = np.delete(np.arange(occurrences), int(own * occurrences / edges[-1]))
        positions = (parts + chance.random(len(parts))) / occurrences * edges[-1]
        found = edges[:-1].searchsorted(positions, side="right") - 1
        within = (positions - edges[found]) / (edges[found + 1] - edges[found])
        return zip(numbers[found].tolist(), within.tolist(), strict=True)


def _size(shard: Shard) -> int:
    return sum(shard.group_rows or shard.group_bytes)


def _kind(shard: Shard) -> tuple[str, ...]:
    """A copy needs a file with the same columns. A folder such as lang=en stands for a column too.

    A copy also stays within its own corpus of a mixture, since the others may be read more or less often.
    """
    partitions = (part for part in posixpath.dirname(shard.name).split("/") if "=" in part)
    return shard.corpus or "", shard.schema, *partitions
