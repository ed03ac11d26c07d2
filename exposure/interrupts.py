"""Ends a command cleanly on Ctrl-C."""

import signal
import sys
import threading
from types import FrameType, TracebackType
from typing import Self

EXIT_CODE = 130


class Interrupts:
    """A terminal sends Ctrl-C to Spark's JVM and workers too, so what reaches us may be the error of a lost JVM.

    The signal is therefore noted when it arrives, and any error after it counts as the interruption.
    """

    def __init__(self) -> None:
        self.advice = "Run the same command to resume."
        self._was_interrupted = False

    def __enter__(self) -> Self:
        self._can_handle = threading.current_thread() is threading.main_thread()
        if self._can_handle:
            self._earlier = signal.signal(signal.SIGINT, self._note)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if self._can_handle:
            signal.signal(signal.SIGINT, self._earlier)
        if error is not None and (self._was_interrupted or isinstance(error, KeyboardInterrupt)):
            print(f"Stopped. {self.advice}", file=sys.stderr)
            sys.exit(EXIT_CODE)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self._was_interrupted = True
        raise KeyboardInterrupt
