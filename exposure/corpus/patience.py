"""Waits out a hub's rate limit. The hub's client does that while it reads a file, but not while it looks one up."""

import re
from collections.abc import Callable
from typing import IO, Any, TypeVar

import fsspec
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

_ATTEMPTS = 7
_LONGEST_WAIT = 900
_TEMPORARY_STATUSES = (429, 500, 502, 503, 504)

Result = TypeVar("Result")


def patiently(call: Callable[[], Result]) -> Result:
    return Retrying(
        retry=retry_if_exception(_is_temporary), wait=_seconds_to_wait, stop=stop_after_attempt(_ATTEMPTS), reraise=True
    )(call)


def _is_temporary(error: BaseException) -> bool:
    return getattr(getattr(error, "response", None), "status_code", None) in _TEMPORARY_STATUSES


def _seconds_to_wait(state: RetryCallState) -> float:
    """Waits as long as a rate limit asks. Otherwise the wait doubles with each attempt."""
    error: Any = state.outcome and state.outcome.exception()
    headers = f"t={error.response.headers.get('retry-after')};{error.response.headers.get('ratelimit')}"
    asked = re.search(r"\bt=(\d+)", headers) if error.response.status_code == 429 else None
    return min(int(asked[1]) + 1 if asked else 2 ** (state.attempt_number - 1), _LONGEST_WAIT)


def open_file(uri: str, **options: Any) -> IO[bytes]:
    filesystem, path = fsspec.core.url_to_fs(uri)
    return patiently(lambda: filesystem.open(path, "rb", **options))
