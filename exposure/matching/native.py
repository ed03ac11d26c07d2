"""Compiles the loops that touch every byte or word of the corpus, with Numba."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiles on the first call, so that commands which search no text do not wait for Numba's import.

    Indices are not checked, so a compiled function must keep within its arrays by construction. A test runs the
    loops with NUMBA_BOUNDSCHECK=1.
    """

    @cache
    def native() -> Any:
        import numba

        try:
            return numba.njit(function, cache=True)
        except RuntimeError:  # No folder can be written, so each process compiles for itself.
            return numba.njit(function)

    return wraps(function)(lambda *arguments: native()(*arguments))
