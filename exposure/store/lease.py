"""A lock for a store on object storage, where no file lock would be released when its process dies.

The holder keeps creating the next of a series of numbered files, each only if it is new. Another run that sees
the series grow is refused, and one that sees it stand still takes the next number. No clocks are compared.
"""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from uuid import uuid4

import fsspec

from exposure.errors import ExposureError
from exposure.progress import say

_RENEWALS_PER_PATIENCE = 12
_FREE = b"free"
_OURS = re.compile(b"free|[0-9a-f]{32}")


class Lease:
    def __init__(self, store: str, patience: float = 60) -> None:
        self._filesystem, self._folder = fsspec.core.url_to_fs(f"{store}/_lease")
        self._store, self._patience = store, patience
        self._number, self._renewed, self._is_lost = 0, 0.0, False
        self._turn, self._token = Lock(), uuid4().hex.encode()

    @contextmanager
    def held(self) -> Iterator[None]:
        self._acquire()
        finished = Event()

        def keep() -> None:
            while not finished.wait(self._patience / _RENEWALS_PER_PATIENCE):
                # A failed renewal is not an error yet. `check` raises one before the next write, if it matters.
                with suppress(Exception):
                    self._advance()

        keeper = Thread(target=keep, daemon=True)
        keeper.start()
        try:
            yield
        finally:
            finished.set()
            keeper.join()
            with suppress(Exception):
                self._advance(is_last=True)

    def check(self) -> None:
        """Raises if another run took the lease while this one was cut off. Call this before each write."""
        is_doubtful = self._is_lost or time.time() - self._renewed > self._patience / 2
        if is_doubtful and not self._advance():
            raise ExposureError(f"another run has taken over the store {self._store}")

    def is_taken(self) -> bool:
        return bool(last := self._last()) and self._content(last) != _FREE

    def _acquire(self) -> None:
        self._number = self._last()
        if self._number and self._content(self._number) != _FREE:
            say(f"waiting up to {self._patience:.0f} s to see whether the last run on {self._store} is still alive")
            for _ in range(2 * _RENEWALS_PER_PATIENCE):
                time.sleep(self._patience / _RENEWALS_PER_PATIENCE / 2)
                if self._last() != self._number:
                    break
        if not self._advance():
            raise ExposureError(f"another run is using the store {self._store}")

    def _advance(self, is_last: bool = False) -> bool:
        with self._turn:
            started, last = time.time(), self._last()
            # A write of our own may have arrived although its reply did not.
            self._is_lost = self._is_lost or (last != self._number and self._content(last) != self._token)
            if self._is_lost:
                return False
            try:
                self._filesystem.pipe_file(self._file(last + 1), _FREE if is_last else self._token, mode="create")
            except OSError:
                if (found := self._content(last + 1)) is None:
                    raise
                self._is_lost = found != self._token
            self._number, self._renewed = last + 1, started
            # Some older files stay, so that a slow rival still finds its number taken.
            with suppress(OSError):
                if _OURS.fullmatch(self._content(old := self._number - 2 * _RENEWALS_PER_PATIENCE) or b""):
                    self._filesystem.rm_file(self._file(old))
            return not self._is_lost

    def _content(self, number: int) -> bytes | None:
        with suppress(FileNotFoundError):
            return self._filesystem.cat_file(self._file(number))
        return None

    def _last(self) -> int:
        self._filesystem.invalidate_cache(self._folder)
        try:
            files = self._filesystem.ls(self._folder, detail=False)
        except FileNotFoundError:
            return 0
        return max((int(name) for file in files if (name := file.rpartition("/")[2]).isdigit()), default=0)

    def _file(self, number: int) -> str:
        return f"{self._folder}/{number}"
