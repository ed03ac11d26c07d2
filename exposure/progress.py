"""Messages and progress, on standard error so that results can be piped."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

_SECONDS_BETWEEN_LOG_LINES = 15


def say(message: str) -> None:
    console.print(message)


def describe(done: float, total: float, unit: str, seconds: float) -> str:
    digits = 1 if unit == "MB" else 0
    amount = f"{done:,.{digits}f}/{total:,.{digits}f} {unit}"
    if done <= 0 or seconds <= 0:
        return amount
    left = timedelta(seconds=round(max(total - done, 0) * seconds / done))
    return f"{amount}, {done / seconds:,.1f} {unit}/s, {left} left"


@contextmanager
def progress(label: str, total: float, unit: str) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the amount done so far: a bar in a terminal, lines in a log."""
    started = logged = time.monotonic()
    status = describe(0, total, unit, 0)
    columns = TextColumn(label, markup=False), BarColumn(20), TextColumn("{task.description}")
    bar = Progress(*columns, console=console, transient=True)
    task = bar.add_task(status, total=total)

    def update(done: float) -> None:
        nonlocal logged, status
        now = time.monotonic()
        status = describe(min(done, total), total, unit, now - started)
        bar.update(task, completed=done, description=status)
        if not console.is_terminal and round(done, 3) < round(total, 3) and now - logged >= _SECONDS_BETWEEN_LOG_LINES:
            logged = now
            say(f"{label}: {status}")

    if console.is_terminal:
        bar.start()
    try:
        yield update
    finally:
        if console.is_terminal:
            bar.stop()
    say(f"{label}: {status.removesuffix(', 0:00:00 left')}")
