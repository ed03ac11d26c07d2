"""A folder into which documents of a corpus are written."""

import errno
import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from hashlib import file_digest
from pathlib import PurePosixPath
from typing import IO, Any
from uuid import uuid4

import fsspec
from fsspec.implementations.local import LocalFileSystem
from fsspec.utils import glob_translate

from exposure.corpus.files import uri_of
from exposure.corpus.shards import Shard
from exposure.errors import ExposureError, first_line

# Readers of a corpus, ours and others, skip names that start with an underscore.
_UNFINISHED = "_unfinished"
# An export that was killed at its start has left only the list of its files.
_OWN_LIST = ".exposure-files.json"
_DRAFT = re.compile(f"{_UNFINISHED}/[0-9a-f]{{32}}")


class Target:
    """Any task can write to it, and a file appears only once it is whole. No file of the user's is replaced."""

    def __init__(self, key: str, location: str) -> None:
        """`key` is the setting that names the folder."""
        try:
            path = fsspec.core.url_to_fs(location)[1]
        except (ImportError, ValueError) as error:
            raise ExposureError(f"{key} {location} cannot be written: {first_line(error)}") from error
        self.key, self.root = key, path.rstrip("/")
        self.location = uri_of(self.root, location).removeprefix("file://")

    def __reduce__(self) -> tuple[Any, ...]:
        return Target, (self.key, self.location)

    @cached_property
    def _filesystem(self) -> Any:
        # Other machines write here, so no listing may be remembered.
        return fsspec.core.url_to_fs(self.location, use_listings_cache=False)[0]

    def has(self, name: str) -> bool:
        return self._filesystem.exists(f"{self.root}/{name}")

    def read(self, name: str) -> bytes:
        return self._filesystem.cat_file(f"{self.root}/{name}")

    def files(self) -> set[str]:
        return {posixpath.relpath(file, self.root) for file in self._filesystem.find(self.root)}

    def open(self, name: str) -> IO[bytes]:
        return self._filesystem.open(f"{self.root}/{name}", "rb")

    def described_in(self, name: str, key: str) -> Any:
        """Reads a JSON file of ours. One without this key is the user's."""
        with suppress(ValueError):
            if isinstance(found := json.loads(self.read(name)), dict) and key in found:
                return found
        raise self._in_the_way(name)

    @contextmanager
    def writing(self, name: str, is_ours: bool = False) -> Iterator[IO[bytes]]:
        """Unless the name `is_ours`, it replaces only a file with the same bytes, as a killed task leaves one."""
        draft, path = f"{_UNFINISHED}/{uuid4().hex}", f"{self.root}/{name}"
        is_local, is_writing = isinstance(self._filesystem, LocalFileSystem), False
        try:
            for each in (draft, name) if is_local else ():
                self._filesystem.makedirs(posixpath.dirname(f"{self.root}/{each}"), exist_ok=True)
            with self._filesystem.open(f"{self.root}/{draft}", "wb") as file:
                is_writing = True
                yield file
                is_writing = False
            if not is_ours and self.has(name) and not self._are_same(draft, name):
                raise self._in_the_way(name)
            # fsspec's `mv` would read brackets in a name as a glob.
            (os.replace if is_local else self._filesystem.cp_file)(f"{self.root}/{draft}", path)
        except OSError as error:
            # The cause is left out, since its words would be taken to speak of the store's disk.
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise ExposureError(
                    f"the disk of {self.key} {self.location} is full; make room, and run the same command to resume"
                ) from None
            # The caller also reads the source, and knows more about any other failure of its own.
            if is_writing and error.errno != errno.EFBIG:
                raise
            raise ExposureError(f"{self.key} {self.location} cannot be written: {first_line(error)}") from None
        finally:
            with suppress(OSError):
                self.remove([draft])

    def _in_the_way(self, name: str) -> ExposureError:
        return ExposureError(
            f"{self.key} {self.location} holds a file {name} that this command did not write; move it away, or name a "
            "new folder"
        )

    def _are_same(self, name: str, other: str) -> bool:
        with self.open(name) as one, self.open(other) as another:
            return file_digest(one, "sha256").digest() == file_digest(another, "sha256").digest()  # type: ignore[call-overload]

    def write(self, name: str, content: bytes, is_ours: bool = False) -> None:
        with self.writing(name, is_ours) as file:
            file.write(content)

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            self._filesystem.rm_file(f"{self.root}/{name}")

    def tidy(self) -> None:
        """Deletes what killed tasks left half written."""
        self.remove(filter(_DRAFT.fullmatch, self.files()))
        with suppress(OSError):
            self._filesystem.rmdir(f"{self.root}/{_UNFINISHED}")

    def require_empty(self) -> None:
        if self._filesystem.isfile(self.root):
            raise ExposureError(f"{self.key} {self.location} is a file; name a new folder")
        entries = self._filesystem.ls(self.root, detail=False) if self._filesystem.exists(self.root) else []
        names = {posixpath.relpath(entry, self.root) for entry in entries} - {".", _UNFINISHED, _OWN_LIST}
        if names:
            raise ExposureError(f"{self.key} {self.location} is not empty (it holds {min(names)}); name a new folder")

    def require_outside(self, corpus_path: str, shards: Sequence[Shard]) -> None:
        """Refuses a folder whose files would become a part of the corpus that they come from."""
        filesystem, source = fsspec.core.url_to_fs(corpus_path)
        if type(filesystem) is not type(self._filesystem):
            return
        resolved = os.path.realpath if isinstance(filesystem, LocalFileSystem) else posixpath.normpath
        root = PurePosixPath(resolved(self.root))
        # A folder of the corpus may be a link to another disk.
        folders = {resolved(posixpath.dirname(fsspec.core.strip_protocol(each.uri))) for each in shards}
        if filesystem.isdir(source):
            is_inside = any(root.is_relative_to(folder) for folder in {resolved(source), *folders})
        else:
            matches = re.compile(glob_translate(resolved(source))).match
            files = [root / each.file_name for each in shards]
            is_inside = any(matches(str(path)) for path in {*files, *(up for file in files for up in file.parents)})
        if is_inside:
            raise ExposureError(
                f"{self.key} {self.location} lies inside the source, corpus.path {corpus_path}; name one outside it"
            )
        if any(PurePosixPath(folder).is_relative_to(root) for folder in folders):
            raise ExposureError(f"{self.key} {self.location} is not empty: it holds the source; name a new folder")
