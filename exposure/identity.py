"""Stable hashes. Stored work is recognised by them, so their output must never change."""

import json
from collections.abc import Iterable

import pyarrow as pa
import xxhash

_ROWS_AT_ONCE = 50_000


def fingerprint(*parts: object) -> str:
    """Sixteen hex digits that stand for any JSON-like values."""
    return xxhash.xxh3_64_hexdigest(json.dumps(parts, sort_keys=True).encode())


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
