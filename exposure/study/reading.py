"""What a model has read: which shards, how often, and in which order."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from math import ceil
from typing import Self


@dataclass(frozen=True)
class Reading:
    """The model read `shards[n]` as often as `times[n]` says. A shard may be listed more than once."""

    shards: list[str]
    times: list[float]
    is_ordered: bool
    """If so, each entry is a row of `training.order`. All were read once, except that the last may be unfinished."""
    run: str | None = None
    step: int | None = None
    tokens: int | None = None

    @classmethod
    def of_order(
        cls,
        order: Sequence[str],
        reads: float,
        run: str | None = None,
        step: int | None = None,
        tokens: int | None = None,
    ) -> Self:
        rows = range(ceil(reads))
        return cls([order[row] for row in rows], [min(reads - row, 1.0) for row in rows], True, run, step, tokens)

    @classmethod
    def of_weights(cls, weights: Mapping[str, float], tokens: int | None = None) -> Self:
        """Each shard was read so many times, in no known order. A fraction stands for a random part of the shard."""
        shards = sorted(shard for shard, weight in weights.items() if weight)
        return cls(shards, [float(weights[shard]) for shard in shards], False, tokens=tokens)

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def distinct_shards(self) -> list[str]:
        return sorted(set(self.shards))

    @property
    def reads(self) -> float:
        return sum(self.times)

    def leads_to(self, later: "Reading") -> bool:
        """Whether `later` is a later checkpoint of the same run."""
        is_same_run = self.is_ordered and later.is_ordered and self.run == later.run
        return is_same_run and self.reads < later.reads and later.shards[: len(self.shards)] == self.shards


Read = Reading | list[str] | None
"""What a model's exposure is counted over: a reading, some shards once each, or with None the shards of `verify`."""


def shards_of(read: Read) -> list[str] | None:
    return read.distinct_shards if isinstance(read, Reading) else read
