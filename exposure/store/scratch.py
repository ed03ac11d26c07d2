"""A dict and a list that keep their values on disk, so that a stage's memory does not follow its number of rows.

Each is a nameless SQLite database in the temporary folder, which the system removes even after a kill.
"""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from exposure.errors import ExposureError

K = TypeVar("K", str, int)
T = TypeVar("T")

_ROWS_AT_HAND = 1024


class DiskDict(MutableMapping[K, T]):
    """A dict on disk. It iterates in the order of its keys, as Arrow's `sort_by` does, and returns copies of values."""

    def __init__(self, pairs: Iterable[tuple[K, T]] = ()) -> None:
        # delta-rs reads the rows that it writes from a thread of its own.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF; CREATE TABLE rows (key PRIMARY KEY, value)"
        )
        self.update(pairs)

    def __setitem__(self, key: K, value: T) -> None:
        try:
            self._database.execute("INSERT OR REPLACE INTO rows VALUES (?, ?)", (key, pickle.dumps(value)))
        except sqlite3.OperationalError as error:
            raise ExposureError(
                f"the temporary folder cannot be written ({error}); make room or set TMPDIR, and run the same command"
            ) from error

    def __getitem__(self, key: K) -> T:
        if found := self._database.execute("SELECT value FROM rows WHERE key = ?", (key,)).fetchone():
            return pickle.loads(found[0])
        raise KeyError(key)

    def __delitem__(self, key: K) -> None:
        if not self._database.execute("DELETE FROM rows WHERE key = ?", (key,)).rowcount:
            raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        return bool(self._database.execute("SELECT 1 FROM rows WHERE key = ?", (key,)).fetchone())

    def __iter__(self) -> Iterator[K]:
        for (key,) in self._database.execute("SELECT key FROM rows ORDER BY key"):
            yield key

    def __len__(self) -> int:
        return self._database.execute("SELECT count(*) FROM rows").fetchone()[0]


class DiskList(Sequence[T]):
    def __init__(self, values: Iterable[T] = ()) -> None:
        self._values = DiskDict[int, T](enumerate(values))
        self._length = len(self._values)

    def append(self, value: T) -> None:
        self._values[self._length] = value
        self._length += 1

    def __getitem__(self, index: Any) -> Any:
        places = range(self._length)[index]
        return [self._values[each] for each in places] if isinstance(places, range) else self._values[places]

    def __len__(self) -> int:
        return self._length


class _View(Mapping[str, Any]):
    __slots__ = ("_fetch", "_key")

    def __init__(self, fetch: Callable[[Any], Mapping[str, Any]], key: object) -> None:
        self._fetch, self._key = fetch, key

    def __getitem__(self, column: str) -> Any:
        return self._fetch(self._key)[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fetch(self._key))

    def __len__(self) -> int:
        return len(self._fetch(self._key))


def views(rows: Sequence[T] | Mapping[Any, T], keys: Iterable[object] | None = None) -> list[T]:
    """Returns read-only rows that fetch their values only when used, so that an index of them all stays small."""
    fetch: Any = lru_cache(_ROWS_AT_HAND)(rows.__getitem__)
    if keys is None:
        keys = rows if isinstance(rows, Mapping) else range(len(rows))
    found: list[Any] = [_View(fetch, key) for key in keys]
    return found


def batched(values: Iterable[T], size: int) -> Iterator[list[T]]:
    """Stands in for `itertools.batched`, which needs Python 3.12."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
