"""Array helpers that let us process all the hits of a batch without a Python loop."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

Reals = NDArray[np.float64]


def expand(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Lists every member of every range. Returns the index of each member's range, and the member itself."""
    lengths = ends - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def run_starts(values: Ints) -> Ints:
    """Returns the index at which each run of equal values begins."""
    return np.flatnonzero(np.diff(values, prepend=values[:1] - 1))


def bounds(sorted_values: Ints, count: int) -> Ints:
    """Returns offsets such that the rows with the value `v` are `bounds[v]:bounds[v + 1]`, for `v` below `count`."""
    return np.searchsorted(sorted_values, np.arange(count + 1))


def lists_by_owner(owners: Ints, values: Ints, count: int) -> pa.Array:
    order = np.argsort(owners, kind="stable")
    return pa.ListArray.from_arrays(bounds(owners[order], count).astype(np.int32), values[order])
