"""Identities and stable hashes. Stored work is recognised by them, so their output must never change."""

import json
from collections.abc import Iterable, Mapping

import pyarrow as pa
import xxhash

_ROWS_AT_ONCE = 50_000
_MOST_CHANGES = 6


class Identity(dict[str, object]):
    """All that a piece of work depends on, under names that a user knows. Most of them are keys of the settings.

    Work is stored under `key`, and the same values explain to the user why it no longer fits. So nothing can make work
    stale without being named.
    """

    @property
    def key(self) -> str:
        return fingerprint(self)

    def __or__(self, more: Mapping[str, object]) -> "Identity":  # type: ignore[override]
        return Identity({**self, **more})

    def changes_since(self, before: Mapping[str, object]) -> list[str]:
        """One phrase, with both values, for each name whose value differs."""
        shared = [name for name in self if name in before and as_typed(before[name]) != as_typed(self[name])]
        # Another engine or verifier brings keys of its own, which would bury the one key that the user changed.
        names = shared or [
            name for name in {**self, **before} if as_typed(before.get(name)) != as_typed(self.get(name))
        ]
        phrases = [f"{name} was {as_typed(before.get(name))} and is now {as_typed(self.get(name))}" for name in names]
        if len(phrases) > _MOST_CHANGES:
            phrases[_MOST_CHANGES:] = [f"{len(phrases) - _MOST_CHANGES} more keys differ"]
        return phrases


def as_typed(value: object) -> str:
    """Writes a value as it would be typed on the command line."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(as_typed, value))}]"
    return value if isinstance(value, str) and value else json.dumps(value, sort_keys=True)


def fingerprint(*parts: object) -> str:
    """Sixteen hex digits that stand for any JSON-like values."""
    return xxhash.xxh3_64_hexdigest(json.dumps(parts, sort_keys=True).encode())


def short_fingerprint(data: object) -> str:
    """Stands for a file or a long list in an `Identity`."""
    return fingerprint(data)[:8]


def fingerprint_of_list(values: Iterable[object]) -> str:
    """Equals `fingerprint(list(values))`, but holds only one value at a time."""
    digest = xxhash.xxh3_64(b"[[")
    for number, value in enumerate(values):
        digest.update(f"{', ' if number else ''}{json.dumps(value, sort_keys=True)}".encode())
    digest.update(b"]]")
    return digest.hexdigest()


def key(text: str) -> int:
    """A hash that fits a signed 64-bit column."""
    return xxhash.xxh3_64_intdigest(text.encode()) >> 1


def fingerprint_of_rows(table: pa.Table) -> str:
    """A fingerprint of the table's values in their order, which does not depend on how Arrow has chunked them."""
    batches = (table.slice(first, _ROWS_AT_ONCE) for first in range(0, len(table), _ROWS_AT_ONCE))
    return fingerprint([fingerprint(batch.to_pydict()) for batch in batches])
