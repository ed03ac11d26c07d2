"""Waits out a hub's rate limit. The hub's client does that while it reads a file, but not while it looks one up."""

import re
import time
from collections.abc import Callable
from typing import IO, Any, TypeVar

import fsspec

_RETRIES = 6
_LONGEST_WAIT = 900
_PASSING = (429, 500, 502, 503, 504)

Result = TypeVar("Result")


def patiently(call: Callable[[], Result]) -> Result:
    for attempt in range(_RETRIES):
        try:
            return call()
        except Exception as error:
            response: Any = getattr(error, "response", None)
            if getattr(response, "status_code", None) not in _PASSING:
                raise
            headers = f"t={response.headers.get('retry-after')};{response.headers.get('ratelimit')}"
            asked = re.search(r"\bt=(\d+)", headers) if response.status_code == 429 else None
            time.sleep(min(int(asked[1]) + 1 if asked else 2**attempt, _LONGEST_WAIT))
    return call()


def open_file(uri: str, **options: Any) -> IO[bytes]:
    filesystem, path = fsspec.core.url_to_fs(uri)
    return patiently(lambda: filesystem.open(path, "rb", **options))
