"""A lock for object storage, which has none that ends with its process.

The holder keeps creating the next of a series of numbered files, each only if it is new. Another run that sees
the series grow is refused, and one that sees it stand still takes the next number. No clocks are compared.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread

import fsspec

from exposure.errors import ExposureError
from exposure.progress import say

_RENEWALS_PER_PATIENCE = 12
_FREE = b"free"


class Lease:
    def __init__(self, store: str, patience: float = 60) -> None:
        self._filesystem, self._folder = fsspec.core.url_to_fs(f"{store}/_lease")
        self._store, self._patience = store, patience
        self._number, self._renewed, self._is_lost = 0, 0.0, False
        self._turn = Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        self._acquire()
        finished = Event()

        def keep() -> None:
            while not finished.wait(self._patience / _RENEWALS_PER_PATIENCE):
                # `check` raises what matters, on the thread that writes.
                with suppress(Exception):
                    self._advance(b"held")

        keeper = Thread(target=keep, daemon=True)
        keeper.start()
        try:
            yield
        finally:
            finished.set()
            keeper.join()
            with suppress(Exception):
                self._advance(_FREE)

    def check(self) -> None:
        """Before each write. A run that was suspended or cut off may have been replaced."""
        is_doubtful = self._is_lost or time.time() - self._renewed > self._patience / 2
        if is_doubtful and not self._advance(b"held"):
            raise ExposureError(f"another run has taken over the store {self._store}")

    def _acquire(self) -> None:
        self._number = self._last()
        if self._number and not self._is_free():
            say(f"waiting up to {self._patience:.0f} s to see whether the last run on {self._store} is still alive")
            for _ in range(2 * _RENEWALS_PER_PATIENCE):
                time.sleep(self._patience / _RENEWALS_PER_PATIENCE / 2)
                if self._last() != self._number:
                    break
        if not self._advance(b"held"):
            raise ExposureError(f"another run is using the store {self._store}")

    def _is_free(self) -> bool:
        with suppress(FileNotFoundError):
            return self._filesystem.cat_file(self._file(self._number)) == _FREE
        return False

    def _advance(self, state: bytes) -> bool:
        with self._turn:
            started = time.time()
            self._is_lost = self._is_lost or self._last() != self._number
            if not self._is_lost:
                try:
                    self._filesystem.pipe_file(self._file(self._number + 1), state, mode="create")
                except FileExistsError:
                    self._is_lost = True
            if self._is_lost:
                return False
            self._number, self._renewed = self._number + 1, started
            # Some older files stay, so that a slow rival still finds its number taken.
            with suppress(OSError):
                self._filesystem.rm_file(self._file(self._number - 2 * _RENEWALS_PER_PATIENCE))
            return True

    def _last(self) -> int:
        self._filesystem.invalidate_cache(self._folder)
        try:
            files = self._filesystem.ls(self._folder, detail=False)
        except FileNotFoundError:
            return 0
        return max((int(name) for file in files if (name := file.rpartition("/")[2]).isdigit()), default=0)

    def _file(self, number: int) -> str:
        return f"{self._folder}/{number}"
