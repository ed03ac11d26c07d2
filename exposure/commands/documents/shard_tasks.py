"""The two steps of `rewrite` for one shard: sending its changes to the shards that they concern, and writing it."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from itertools import chain, groupby
from typing import IO, Any

import numpy as np

from exposure.corpus.edits import Change, Copy, Edits, Spread, changes_file, read_changes
from exposure.corpus.files import failures_named, open_file
from exposure.corpus.formats import format_of
from exposure.corpus.formats.base import RewritableFormat
from exposure.corpus.shards import Shard
from exposure.corpus.target import Target
from exposure.errors import ExposureError
from exposure.sheets import as_csv

Message = tuple[tuple[int, float, str, int], Any]
"""A key and a content. The key is the number of the receiving shard, and then a copy's place, shard and row.

Sorted by key, a shard's messages are its removed rows, which have the place -1, and then its copies in order.
"""

_REMOVALS = -1.0
_COPY_BYTES = 1 << 23


class Rewriter:
    """What every task knows. Shards are named by their numbers in `shards`."""

    def __init__(self, shards: Sequence[Shard], target: Target, seed: int, written: Set[str] = frozenset()) -> None:
        """`written` has the files that the target holds already."""
        for shard in shards:
            if shard.group_bytes:
                _rewritable_format(shard)
        self.shards, self._target, self._spread = shards, target, Spread(shards, seed)
        self.pending = {n for n, each in enumerate(shards) if not written >= {each.file_name, changes_file(each)}}

    def send(self, number: int, rows: list[int], copies: list[int]) -> Iterator[Message]:
        """`rows` are the changed rows of one shard, in rising order. Finished shards get no messages."""
        shard, occurrences = self.shards[number], dict(zip(rows, copies, strict=True))

        def places(row: int) -> Iterator[tuple[int, float]]:
            return (each for each in self._spread.places(number, row, occurrences[row]) if each[0] in self.pending)

        if number in self.pending and 0 in copies:
            yield (number, _REMOVALS, "", 0), [row for row in rows if not occurrences[row]]
        copied = [row for row in rows if occurrences[row] > 1]
        if len(self.pending) < len(self.shards):
            copied = [row for row in copied if next(places(row), None)]
        if copied:
            with _reading(shard) as file:
                for row, content in zip(
                    copied, _rewritable_format(shard).whole_rows(file, shard, np.array(copied)), strict=True
                ):
                    for receiver, place in places(row):
                        yield (receiver, place, shard.name, row), content

    def write_each(self, numbers: Iterable[int], messages: Iterable[Message]) -> Iterator[Counter[str]]:
        """Writes several shards. They come in rising order, as do their messages."""
        receivers = groupby(messages, lambda message: message[0][0])
        waiting = next(receivers, None)
        for number in numbers:
            if waiting and waiting[0] == number:
                yield self.write(number, waiting[1])
                waiting = next(receivers, None)
            else:
                yield self.write(number, ())

    def write(self, number: int, messages: Iterable[Message]) -> Counter[str]:
        """Writes a shard unless it is finished, and returns how many changes of each kind it has."""
        shard = self.shards[number]
        if number not in self.pending:
            return Counter(row["change"] for row in read_changes(self._target.read(changes_file(shard))))
        with _reading(shard) as file, self._target.writing(shard.file_name) as sink:
            changes = _write(file, shard, iter(messages), sink)
        # The list of changes is written last, so a shard that has one is finished.
        self._target.write(changes_file(shard), as_csv(Change._fields, (each._asdict() for each in changes)))
        return Counter(each.change for each in changes)


def _write(file: IO[bytes], shard: Shard, messages: Iterator[Message], sink: IO[bytes]) -> list[Change]:
    if (first := next(messages, None)) is None:
        shutil.copyfileobj(file, sink, _COPY_BYTES)
        return []
    removed, others = (first[1], messages) if first[0][1] == _REMOVALS else ([], chain([first], messages))
    copies = (Copy(*key[1:], content) for key, content in others)
    return _rewritable_format(shard).write_edited(file, shard, Edits(np.array(removed, np.int64), copies), sink)


def _rewritable_format(shard: Shard) -> RewritableFormat:
    if not isinstance(file_format := format_of(shard), RewritableFormat):
        raise ExposureError(f"{shard.path} cannot be rewritten, since Exposure only reads {file_format.name} files")
    return file_format


@contextmanager
def _reading(shard: Shard) -> Iterator[IO[bytes]]:
    with failures_named(f"{shard.path} cannot be rewritten"), open_file(shard.uri) as file:
        yield file
