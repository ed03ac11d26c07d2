"""Ends a command cleanly on Ctrl-C."""

import signal
import sys
import threading
from types import FrameType, TracebackType
from typing import Self

EXIT_CODE = 130
_SECONDS_TO_LEAVE_A_CALLBACK = 0.05


class Interrupts:
    """A terminal sends Ctrl-C to Spark's JVM and workers too, so what reaches us may be the error of a lost JVM.

    The signal is therefore noted when it arrives, and any error after it counts as the interruption.
    """

    def __init__(self) -> None:
        self.advice = "Run the same command to resume."
        self._was_interrupted = False
        self._repeat: threading.Timer | None = None

    def __enter__(self) -> Self:
        self._can_handle = threading.current_thread() is threading.main_thread()
        if self._can_handle:
            self._earlier = signal.signal(signal.SIGINT, self._note)
            self._earlier_hook, sys.unraisablehook = sys.unraisablehook, self._repeat_if_dropped
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if self._repeat:
            self._repeat.cancel()
        if self._can_handle:
            signal.signal(signal.SIGINT, self._earlier)
            sys.unraisablehook = self._earlier_hook
        if error is not None and (self._was_interrupted or isinstance(error, KeyboardInterrupt)):
            print(f"Stopped. {self.advice}", file=sys.stderr)
            sys.exit(EXIT_CODE)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self._was_interrupted = True
        raise KeyboardInterrupt

    def _repeat_if_dropped(self, dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that is raised in a finaliser or in a callback from C, such as Numba's."""
        if dropped.exc_type is not KeyboardInterrupt:
            self._earlier_hook(dropped)
            return
        to_this_thread = threading.get_ident(), signal.SIGINT
        self._repeat = threading.Timer(_SECONDS_TO_LEAVE_A_CALLBACK, signal.pthread_kill, to_this_thread)
        self._repeat.start()
