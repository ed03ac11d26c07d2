"""Keeping the noise of Spark and vLLM in a file, and turning Spark's failures into one line."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exposure.credentials import redacted

_OUR_ERROR = re.compile(r"ExposureError: (.+)")
_KILLED = re.compile(r"Application has been killed\. Reason: (.+)")
_ANY_ERROR = re.compile(r"^(?:Caused by: |: )?([\w.$]+(?:Error|Exception)\b.*)", re.MULTILINE)


@contextmanager
def output_to(log: Path) -> Iterator[None]:
    """Redirects the file descriptors of both streams, so a process that starts meanwhile always writes to `log`."""
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    _flush()
    with log.open("ab") as file:
        for descriptor in saved:
            os.dup2(file.fileno(), descriptor)
    try:
        yield
    finally:
        _flush()
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)


def hush_lost_connections() -> None:
    """When the JVM dies, py4j and PySpark each print a traceback of their own before the error reaches us."""
    from pyspark.accumulators import AccumulatorServer

    # `handle_error` is the method that Python's socketserver offers for this.
    AccumulatorServer.handle_error = lambda *_: None  # type: ignore[method-assign]
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    logging.getLogger().addFilter(_is_not_from_py4j)


def _is_not_from_py4j(record: logging.LogRecord) -> bool:
    return "py4j" not in Path(record.pathname).parts


def explain(error: BaseException, log: Path) -> str:
    """The cause of a failure inside Spark, which comes wrapped in Python and Java stack traces."""
    text = redacted(str(error))
    with log.open("a") as file:
        file.write(f"{text}\n")
    if ours := _OUR_ERROR.findall(text):
        return ours[-1]
    # When the master does not answer or gives up on us, only the log says why Spark has stopped.
    if "stopped SparkContext" in text and (reasons := _KILLED.findall(log.read_text(errors="replace"))):
        return f"Spark has stopped: {reasons[-1]} (see {log})"
    causes = _ANY_ERROR.findall(text) or text.strip().splitlines()[:1] or [type(error).__name__]
    return f"Spark failed: {causes[-1][:300]} (see {log})"


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
