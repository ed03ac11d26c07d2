"""Tells Exposure's files from the user's, in a folder that may hold both.

A name proves nothing, since the user may have an `index.html` too, or may have edited ours. So a hidden list in the
folder has the checksum of each file that Exposure wrote, and only a file that still matches is replaced or removed.
The files of a Delta table are known from the table's own log.
"""

import json
import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from deltalake import DeltaTable
from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from exposure.errors import ExposureError

LIST = ".exposure-files.json"
# Every Delta table that Exposure makes has this property.
FORMAT_PROPERTY = "exposure.format"
# Spark and delta-rs give a table's files such names. delta-rs adds "#1" to the name until a local file is whole.
TABLE_FILE = re.compile(r"part-\d+-[0-9a-f-]{36}[-.]c\d+(\.\w+)?\.parquet(#\d+)?")
_BYTES_AT_ONCE = 1 << 23
_START_OF_A_LOG = b"This is the log of Spark that Exposure keeps.\n"


class OwnFiles:
    def __init__(self, location: str, unlisted: Callable[["OwnFiles"], Iterable[str]] = lambda folder: ()) -> None:
        """`unlisted` names the files that Exposure wrote into a folder before it kept a list there."""
        self._filesystem, self._root = fsspec.core.url_to_fs(location, use_listings_cache=False)
        self._location, self._unlisted = location.rstrip("/"), unlisted

    def read(self, name: str) -> bytes | None:
        return self._filesystem.cat_file(self._path(name)) if self._filesystem.isfile(self._path(name)) else None

    def names(self) -> set[str]:
        """The files that are here as Exposure wrote them."""
        return set(self._own())

    def require_free(self, names: Iterable[str]) -> None:
        """Call this before costly work whose results will get these names."""
        self._require_free(set(names) - self.names())

    def write(self, files: Mapping[str, bytes], keep_others: bool = False) -> None:
        """Writes these files, and by default removes the others that Exposure wrote here."""
        with self.writing(files, keep_others, {name for name in files if self.read(name) == files[name]}):
            for name, content in files.items():
                self._put(name, content)

    @contextmanager
    def writing(self, names: Collection[str], keep_others: bool = False, same: Collection[str] = ()) -> Iterator[None]:
        """Does what `write` does for files that the block writes itself, on any machine. It may leave some out.

        `same` names files that already hold what the block will write, so that nothing is lost whoever wrote them.
        """
        own = self._own()
        self._require_free(set(names).difference(own, same))
        others = {name: checksum for name, checksum in own.items() if name not in names}
        # A file is listed with no checksum while it is written, so that what a kill leaves behind is still ours.
        self._keep_list(others | dict.fromkeys(names))
        for name in () if keep_others else list(others):
            self._filesystem.rm_file(self._path(name))
            del others[name]
        try:
            yield
        finally:
            self._keep_list(others | {name: found for name in names if (found := self._checksum(name))})

    def _own(self) -> dict[str, str | None]:
        text = self.read(LIST)
        try:
            checksums = dict.fromkeys(self._unlisted(self)) if text is None else dict(json.loads(text))
        except (ValueError, TypeError):
            raise ExposureError(f"{self._location}/{LIST} is damaged; delete it") from None
        return {
            name: found
            for name, checksum in checksums.items()
            if (found := self._checksum(name)) and checksum in (None, found)
        }

    def _require_free(self, names: Collection[str]) -> None:
        folders = {str(folder) for name in [LIST, *names] for folder in PurePosixPath(name).parents}
        taken = [name for name in sorted(folders) if self._filesystem.isfile(self._path(name))]
        if taken := taken or [name for name in sorted(names) if self._filesystem.exists(self._path(name))]:
            raise in_the_way(f"{self._location}/{taken[0]}".removesuffix("/."), len(taken) - 1)

    def _checksum(self, name: str) -> str | None:
        if not self._filesystem.isfile(self._path(name)):
            return None
        checksum = xxhash.xxh3_128()
        with self._filesystem.open(self._path(name), "rb") as file:
            while block := file.read(_BYTES_AT_ONCE):
                checksum.update(block)
        return checksum.hexdigest()

    def _keep_list(self, checksums: Mapping[str, str | None]) -> None:
        # An object appears whole or not at all, but a kill or a full disk can cut a local file short.
        draft = f"{LIST}.draft" if isinstance(self._filesystem, LocalFileSystem) else LIST
        self._put(draft, json.dumps(checksums, indent=1, sort_keys=True).encode())
        if draft != LIST:
            os.replace(self._path(draft), self._path(LIST))

    def _put(self, name: str, content: bytes) -> None:
        self._filesystem.makedirs(self._path(name).rpartition("/")[0], exist_ok=True)
        self._filesystem.pipe_file(self._path(name), content)

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}".removesuffix("/.")


def write_new(location: str, content: bytes) -> None:
    """Writes a file that is then the user's, such as a sheet to mark. It never replaces one."""
    filesystem, path = fsspec.core.url_to_fs(location, use_listings_cache=False)
    if filesystem.exists(path):
        raise ExposureError(f"{location} exists already; move it away first")
    filesystem.makedirs(path.rpartition("/")[0], exist_ok=True)
    filesystem.pipe_file(path, content, mode="create")


def own_log(folder: Path) -> Path:
    """Returns the file to append Spark's log to, under the first name that no file of the user's has taken."""
    if folder.is_file():
        raise in_the_way(str(folder))
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        log = folder / ("spark.log" if number == 1 else f"spark-{number}.log")
        with suppress(FileExistsError), log.open("xb") as new:
            new.write(_START_OF_A_LOG)
        with suppress(IsADirectoryError), log.open("rb") as file:
            if file.read(len(_START_OF_A_LOG)) == _START_OF_A_LOG:
                break
    return log


def files_of_tables(filesystem: AbstractFileSystem, files: Collection[str]) -> set[str]:
    """Returns the `files` that belong to Exposure's tables. With `store=.`, a user's files may lie among them."""
    logs = {file for file in files if "/_delta_log/" in file}
    folders = {file.partition("/_delta_log/")[0] for file in logs}
    folders |= {posixpath.dirname(file) for file in files if TABLE_FILE.fullmatch(posixpath.basename(file))}
    found = set()
    for folder in folders:
        if table := _own_table(filesystem, folder):
            names = [*table.get_add_actions()["path"].to_pylist(), *unused_files(table, filesystem, folder)]
            found |= {f"{folder}/{name}" for name in names}
            found |= {file for file in logs if file.startswith(f"{folder}/_delta_log/")}
    return found


def unused_files(table: DeltaTable, filesystem: AbstractFileSystem, folder: str) -> list[str]:
    """The names of the files that Exposure wrote into the table's folder and that its current version does not use.

    The folder may hold the user's files too, even parquet that Spark has named as it names ours.
    """
    unused = partial(table.vacuum, 0, dry_run=True, enforce_retention_duration=False)
    replaced, columns = set(unused(full=False)), {field.name for field in table.schema().fields}

    def is_left_over(name: str) -> bool:
        """Judges by the columns, since the log omits a killed write's files and forgets replaced ones after a week."""
        with suppress(pa.ArrowInvalid), filesystem.open(f"{folder}/{name}") as content:
            return set(pq.read_schema(content).names) == columns
        return False

    found = set(unused(full=True)).intersection(map(posixpath.basename, filesystem.ls(folder, detail=False)))
    return [name for name in found if name in replaced or (TABLE_FILE.fullmatch(name) and is_left_over(name))]


def delta_options(location: str) -> dict[str, str] | None:
    """delta-rs refuses an S3 server without TLS unless it is told to allow one."""
    is_plain_http = location.startswith("s3://") and os.environ.get("AWS_ENDPOINT_URL", "").startswith("http://")
    return {"allow_http": "true"} if is_plain_http else None


def _own_table(filesystem: AbstractFileSystem, folder: str) -> DeltaTable | None:
    if not filesystem.exists(f"{folder}/_delta_log"):
        return None
    uri = Path(folder).as_uri() if isinstance(filesystem, LocalFileSystem) else filesystem.unstrip_protocol(folder)
    if not DeltaTable.is_deltatable(uri, delta_options(uri)):
        return None
    table = DeltaTable(uri, storage_options=delta_options(uri))
    return table if FORMAT_PROPERTY in table.metadata().configuration else None


def in_the_way(location: str, more: int = 0) -> ExposureError:
    others = f" (and {more:,} more)" if more else ""
    return ExposureError(
        f"{location}{others} is in the way: Exposure needs that name, and replaces no file that it did not write "
        "or that was changed since; move it away, or choose another folder"
    )
