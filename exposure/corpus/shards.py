"""Finding a corpus's files, and choosing among them."""

import posixpath
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from typing import Any

import fsspec

from exposure.corpus.inspection import Shard, inspect
from exposure.corpus.patience import patiently
from exposure.errors import ExposureError, first_line
from exposure.settings import CorpusSettings

_WILDCARD = re.compile(r"[*?\[]")
# A bare .json in a folder is a description of the data, such as dataset_info.json.
_DATA = re.compile(r"\.(?:parquet|pq|(?:jsonl|ndjson)(?:\.(?:gz|zstd?))?|json\.(?:gz|zstd?))$", re.IGNORECASE)


def list_shards(corpus: CorpusSettings) -> list[Shard]:
    """Every shard at `corpus.path`, in name order."""
    if corpus.path is None:
        raise ExposureError("corpus.path is not set; give a file, a folder, a glob or a URI")
    try:
        filesystem, path = fsspec.core.url_to_fs(corpus.path)
        root, files = patiently(lambda: _find(filesystem, path))
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"corpus.path {corpus.path} cannot be listed: {first_line(error)}") from error
    if not files:
        problem = "holds no parquet files and no JSON Lines" if filesystem.exists(path) else "does not exist"
        raise ExposureError(f"corpus.path {corpus.path} {problem}")
    named: dict[str, str] = {}
    for file in files:
        relative = posixpath.relpath(file, root)
        name = _DATA.sub("", relative) if _DATA.search(relative) else posixpath.splitext(relative)[0]
        if named.setdefault(name, file) != file:
            raise ExposureError(f"{named[name]} and {file} would both be the shard {name}; rename one")
    with ThreadPoolExecutor(16) as pool:
        return list(pool.map(lambda name: inspect(filesystem, name, named[name], corpus), sorted(named)))


def choose(names: Sequence[str], corpus: CorpusSettings) -> list[str]:
    """The shards that `corpus.shards` and `corpus.first_shards` select, in name order."""
    chosen: set[str] = set() if corpus.shards else set(names)
    for pattern in corpus.shards:
        matching = [name for name in names if name == pattern or fnmatchcase(name, pattern)]
        if not matching:
            raise ExposureError(f"corpus.shards: no shard matches {pattern!r}; names look like {names[0]!r}")
        chosen.update(matching)
    return sorted(chosen)[: corpus.first_shards]


def _find(filesystem: Any, path: str) -> tuple[str, list[str]]:
    kind = _kind(filesystem, path)
    if kind == "file":
        return posixpath.dirname(path), [path]
    if kind == "directory":
        root, files = path, _walk(filesystem, path)
    elif wildcard := _WILDCARD.search(path):
        root = posixpath.dirname(path[: wildcard.start()])
        files = [file for match in filesystem.glob(path) for file in _walk(filesystem, match)]
    else:
        return path, []
    return root, [file for file in set(files) if _is_data(posixpath.relpath(file, root))]


def _walk(filesystem: Any, path: str) -> list[str]:
    """Unlike fsspec's `find`, follows linked folders, whose shards would otherwise go uncounted."""
    if _kind(filesystem, path) != "directory":
        return [path]
    files: list[str] = []
    for entry in filesystem.ls(path, detail=True):
        if entry["name"].rstrip("/") != path.rstrip("/"):
            files += [entry["name"]] if entry["type"] == "file" else _walk(filesystem, entry["name"])
    return files


def _kind(filesystem: Any, path: str) -> str | None:
    """Unlike `isdir`, does not take a refusal or an outage for "no", which would drop a folder's shards."""
    try:
        return filesystem.info(path)["type"]
    except (FileNotFoundError, NotADirectoryError):
        return None


def _is_data(relative_path: str) -> bool:
    hidden = any(part.startswith((".", "_")) for part in relative_path.split("/"))
    return bool(_DATA.search(relative_path)) and not hidden
