"""Finding a corpus's files, and checking them before any long work starts."""

import posixpath
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from exposure.errors import ExposureError, first_line
from exposure.identity import fingerprint
from exposure.settings import CorpusSettings

_WILDCARD = re.compile(r"[*?\[]")
_PARQUET = (".parquet", ".pq")
_FOOTER_BYTES = 1 << 16


@dataclass(frozen=True)
class Shard:
    name: str
    """The file's path below the corpus, without its extension."""
    uri: str
    fingerprint: str
    text_column: str
    extra_columns: tuple[str, ...]
    group_rows: tuple[int, ...]
    group_bytes: tuple[int, ...]
    """The size of the text in each row group, once decompressed."""


def list_shards(corpus: CorpusSettings) -> list[Shard]:
    """Every shard at `corpus.path`, in name order."""
    if corpus.path is None:
        raise ExposureError("corpus.path is not set; give a parquet file, a folder, a glob or a URI")
    try:
        filesystem, path = fsspec.core.url_to_fs(corpus.path)
        root, files = _find(filesystem, path)
    except (ImportError, ValueError, OSError) as error:
        raise ExposureError(f"corpus.path {corpus.path} cannot be listed: {first_line(error)}") from error
    if not files:
        problem = "holds no parquet files" if filesystem.exists(path) else "does not exist"
        raise ExposureError(f"corpus.path {corpus.path} {problem}")
    named: dict[str, str] = {}
    for file in files:
        name = posixpath.splitext(posixpath.relpath(file, root))[0]
        if named.setdefault(name, file) != file:
            raise ExposureError(f"{named[name]} and {file} would both be the shard {name}; rename one")
    with ThreadPoolExecutor(16) as pool:
        return list(pool.map(lambda name: _inspect(filesystem, name, named[name], corpus.text_column), sorted(named)))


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
    if filesystem.isfile(path):
        return posixpath.dirname(path), [path]
    if filesystem.isdir(path):
        root, files = path, _walk(filesystem, path)
    elif wildcard := _WILDCARD.search(path):
        root = posixpath.dirname(path[: wildcard.start()])
        files = [file for match in filesystem.glob(path) for file in _walk(filesystem, match)]
    else:
        return path, []
    return root, [file for file in set(files) if _is_data(posixpath.relpath(file, root))]


def _walk(filesystem: Any, path: str) -> list[str]:
    """Unlike fsspec's `find`, follows linked folders, whose shards would otherwise go uncounted."""
    if not filesystem.isdir(path):
        return [path]
    files: list[str] = []
    for entry in filesystem.ls(path, detail=True):
        if entry["name"].rstrip("/") != path.rstrip("/"):
            files += [entry["name"]] if entry["type"] == "file" else _walk(filesystem, entry["name"])
    return files


def _is_data(relative_path: str) -> bool:
    hidden = any(part.startswith((".", "_")) for part in relative_path.split("/"))
    return relative_path.lower().endswith(_PARQUET) and not hidden


def _inspect(filesystem: Any, name: str, path: str, text_column: str) -> Shard:
    try:
        size = filesystem.size(path)
        with filesystem.open(path, "rb") as file:
            parquet = pq.ParquetFile(file)
            metadata, schema = parquet.metadata, parquet.schema_arrow
            file.seek(max(size - _FOOTER_BYTES, 0))
            footer = file.read()
    except (pa.ArrowException, OSError) as error:
        raise ExposureError(f"{path} is not a readable parquet file: {first_line(error)}") from error
    if text_column not in schema.names:
        raise ExposureError(
            f"{path} has no text column {text_column!r}; its columns are {', '.join(schema.names)}. "
            "Name the right one with corpus.text_column"
        )
    leaves = {metadata.schema.column(index).path: index for index in range(metadata.num_columns)}
    if text_column not in leaves or metadata.schema.column(leaves[text_column]).physical_type != "BYTE_ARRAY":
        raise ExposureError(f"column {text_column!r} of {path} holds {schema.field(text_column).type}, not text")
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    return Shard(
        name=name,
        uri=filesystem.unstrip_protocol(path),
        # From content, not from the time of change, so that a moved or copied corpus is not read again.
        fingerprint=fingerprint(size, xxhash.xxh3_64_hexdigest(footer), text_column),
        text_column=text_column,
        extra_columns=tuple(column for column in ("id", "url") if column in leaves and column != text_column),
        group_rows=tuple(group.num_rows for group in groups),
        group_bytes=tuple(group.column(leaves[text_column]).total_uncompressed_size for group in groups),
    )
