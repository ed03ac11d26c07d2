"""Keeps an engine loaded from one Spark task to the next, in a process of its own on the executor.

A task ends with each commit, and the next may get another Python worker, so no worker can hold the engine. A seat is
the place of one engine. A task locks a free seat on its GPUs, and starts the seat's process if there is none yet.
"""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from threading import Thread
from typing import IO, Any, cast

from filelock import FileLock, Timeout

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.engines import open_engine
from exposure.models.engines.base import Completion, Engine, Likelihoods, Sampling
from exposure.models.prompts import Prompt
from exposure.settings import LoadedModelSettings, ModelSettings

SEATS = "EXPOSURE_ENGINE_SEATS"
"""The variable that names the executor's folder of seats. Where it is not set, an engine ends with its user."""


@contextmanager
def borrow_engine(settings: ModelSettings, revision: str) -> Iterator[Engine]:
    """Is `open_engine`, except that inside a Spark task a loaded model stays loaded until `stop_engines`."""
    if not os.environ.get(SEATS) or not isinstance(settings, LoadedModelSettings):
        with open_engine(settings, revision) as engine:
            yield engine
        return
    with _free_seat(Path(os.environ[SEATS])) as seat, _connection_to(seat) or _start(seat) as connection:
        _call(connection, "load", settings, revision)
        yield _Borrowed(connection)


def stop_engines(folder: Path) -> None:
    """Returns once the engines in this folder's seats have given up their memory."""
    for seat in folder.glob("*.seat"):
        with FileLock(seat.with_suffix(".lock")):
            if connection := _connection_to(seat):
                with connection, suppress(ExposureError):
                    _call(connection, "stop")
            seat.unlink(missing_ok=True)


class _Borrowed:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, sampling: Sampling | None = None
    ) -> list[Completion]:
        return _call(self._connection, "generate", prompts, max_tokens, sampling)

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        return _call(self._connection, "choose", prompts, word, other)

    def likelihoods(self, groups: Sequence[Sequence[str]]) -> list[Likelihoods]:
        return _call(self._connection, "likelihoods", groups)

    def close(self) -> None:
        self._connection.close()


def _call(connection: Connection, method: str, *arguments: object) -> Any:
    try:
        connection.send((method, arguments))
        reply = connection.recv()
    except (EOFError, OSError) as error:
        raise ExposureError(
            "the process of an engine has stopped, perhaps for lack of memory; run the same command to resume"
        ) from error
    if isinstance(reply, Exception):
        raise reply
    return reply


@contextmanager
def _free_seat(folder: Path) -> Iterator[Path]:
    folder.mkdir(mode=0o700, exist_ok=True)
    gpus = fingerprint(os.environ.get("CUDA_VISIBLE_DEVICES"))
    with ExitStack() as stack:
        for number in count():
            with suppress(Timeout):
                stack.enter_context(FileLock(folder / f"{gpus}-{number}.lock", blocking=False))
                break
        yield folder / f"{gpus}-{number}.seat"


def _connection_to(seat: Path) -> Connection | None:
    """Gives None if the seat has had no process yet, or its process has ended."""
    with suppress(OSError, EOFError, ValueError, AuthenticationError):
        port, secret = json.loads(seat.read_text())
        return Client(("127.0.0.1", port), authkey=secret.encode())
    return None


def _start(seat: Path) -> Connection:
    # The worker's parent is Spark's daemon, which lives as long as the executor. Spark may have added to the path.
    command = [sys.executable, "-m", __name__, str(os.getppid())]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    with cast(IO[bytes], process.stdout) as output:
        seat.write_bytes(output.readline())
    Thread(target=process.wait, daemon=True).start()
    if connection := _connection_to(seat):
        return connection
    raise ExposureError("the process of an engine did not start; the executor's log has the cause")


def _serve(listener: Listener) -> None:
    """Serves one task after another. After an error it ends, so that Spark's next attempt gets a fresh engine."""
    engine, loaded, stack = None, None, ExitStack()
    with stack:
        for connection, method, arguments in _requests(listener):
            reply = None
            try:
                if method == "load" and arguments != loaded:
                    stack.close()
                    engine, loaded = stack.enter_context(open_engine(*arguments)), arguments
                elif method not in ("load", "stop"):
                    reply = getattr(engine, method)(*arguments)
            except Exception as error:
                traceback.print_exc()
                # A library's own exceptions cannot always be pickled.
                reply = error if isinstance(error, ExposureError) else RuntimeError(f"{type(error).__name__}: {error}")
            if is_last := method == "stop" or isinstance(reply, Exception):
                listener.close()
                stack.close()
            with suppress(OSError):
                connection.send(reply)
            if is_last:
                return


def _requests(listener: Listener) -> Iterator[tuple[Connection, str, tuple[Any, ...]]]:
    while True:
        # A task that has ended or was killed leaves the engine to the next one.
        with suppress(EOFError, ConnectionError, AuthenticationError), listener.accept() as connection:
            while True:
                method, arguments = connection.recv()
                yield connection, method, arguments


def _end_with(owner: int) -> None:
    """Spark's daemon hangs up on its process group when it ends. One that is killed must not leave a GPU taken."""
    with suppress(ProcessLookupError):
        while True:
            os.kill(owner, 0)
            time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)


def _main(owner: int) -> None:
    # Leaving by an exception closes the engine, and with it any processes of its own.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    Thread(target=_end_with, args=(owner,), daemon=True).start()
    secret = secrets.token_hex()
    with Listener(("127.0.0.1", 0), authkey=secret.encode()) as listener:
        print(json.dumps([listener.address[1], secret]), flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        _serve(listener)


if __name__ == "__main__":
    _main(int(sys.argv[1]))
