"""Finds the files at `corpus.path` that may hold documents, and notes why each other file is left out."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from exposure.corpus import delta

_WILDCARD = re.compile(r"[*?\[]")
_DATA = re.compile(r"\.(?:parquet|pq|(?:jsonl?|ndjson)(?:\.(?:gz|zstd?|bz2|xz))?)$", re.IGNORECASE)


class Listing(NamedTuple):
    root: str
    """The folder from which the names of shards are counted."""
    files: list[str]
    left_out: dict[str, str]
    """The reason for each file or folder that is not read."""


def shard_name(relative_path: str) -> str:
    return _DATA.sub("", relative_path) if _DATA.search(relative_path) else posixpath.splitext(relative_path)[0]


def without_data_extension(file_name: str) -> str:
    """Leaves a name such as `part.1` as it is, where `shard_name` would take `.1` for an extension."""
    return _DATA.sub("", file_name)


def find_files(filesystem: Any, path: str) -> Listing:
    kind = _kind(filesystem, path)
    if kind == "file":
        return Listing(posixpath.dirname(path), [path], {})
    if kind == "directory":
        root = path.rstrip("/") or "/"
        matches = [root]
    elif wildcard := _WILDCARD.search(path):
        root, matches = posixpath.dirname(path[: wildcard.start()]), filesystem.glob(path)
    else:
        return Listing(path, [], {})

    found: set[str] = set()
    whole_tables: set[str] = set()
    log = f"/{delta.LOG}"
    for match in matches:
        entries = [match] if _is_hidden(match, root) else list(_walk(filesystem, match))
        found.update(entries)
        whole_tables.update(posixpath.dirname(each) for each in entries if each != match and each.endswith(log))
    left_out = {file: "neither parquet nor JSON" for file in found if not _DATA.search(file)}
    left_out |= {file: "hidden by a name that starts with . or _" for file in found if _is_hidden(file, root)}
    files = found - left_out.keys()

    # A Delta table keeps the files of its earlier versions, so only its log can say which ones count.
    live: set[str] = set()
    tables = whole_tables | _tables_around(filesystem, matches, root)
    for table in sorted(tables):
        live |= (own := delta.live_files(filesystem, table))
        files |= own if table in whole_tables else set()
    inside = tuple(f"{table}/" for table in tables)
    left_out |= {file: "not in the Delta table's current version" for file in files - live if file.startswith(inside)}
    used = files & live
    left_out = {file: why for file, why in left_out.items() if file not in used and f"{log}/" not in f"{file}/"}
    return Listing(root, list(files - left_out.keys()), left_out)


def _walk(filesystem: Any, path: str) -> Iterator[str]:
    """Yields files, and hidden folders unopened. It follows linked folders, which fsspec's `find` does not."""
    if _kind(filesystem, path) != "directory":
        yield path
        return
    for entry in filesystem.ls(path, detail=True):
        if (name := entry["name"].rstrip("/")) != path.rstrip("/"):
            yield from [name] if entry["type"] == "file" or _is_hidden(name, path) else _walk(filesystem, name)


def _tables_around(filesystem: Any, matches: Iterable[str], root: str) -> set[str]:
    """Finds the Delta tables of which the user chose a part: files by a glob, or a partition such as lang=en."""
    folders: set[str] = set()
    for folder in matches:
        while folder.startswith(f"{root}/") or "=" in posixpath.basename(folder):
            folder = posixpath.dirname(folder)
            folders.add(folder)
    visible = (folder for folder in folders if not _is_hidden(folder, root))
    return {folder for folder in visible if _kind(filesystem, f"{folder}/{delta.LOG}") == "directory"}


def _kind(filesystem: Any, path: str) -> str | None:
    """fsspec's `isdir` would answer "no" during an outage, and a folder's shards would be lost. This raises."""
    try:
        return filesystem.info(path)["type"]
    except (FileNotFoundError, NotADirectoryError):
        return None


def _is_hidden(path: str, root: str) -> bool:
    below = path.removeprefix(root) if path.startswith(root) else ""
    return any(part.startswith((".", "_")) for part in below.split("/"))
