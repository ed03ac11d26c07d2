"""Checks one file of a corpus and describes it as a shard, before any long work starts."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import xxhash

from exposure.corpus import archives
from exposure.corpus.expressions import WHERE, columns_of, grouping_of
from exposure.corpus.files import SMALL_BLOCK_BYTES, failures_named, open_file, patiently, stated_digest, version_of
from exposure.corpus.formats import recognise
from exposure.corpus.formats.base import Damaged, FileInfo, Layout
from exposure.corpus.shards import Shard
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.settings import CorpusSettings

# A shard's sketch and signature hold a hash of this much of the file's end.
_END_BYTES = 1 << 16
_HOW_TO_SKIP = "corpus.skip_damaged=true leaves such files out"


def inspect(filesystem: Any, name: str, path: str, uri: str, corpus: CorpusSettings) -> Shard:
    """Describes the file at `path` of the fsspec `filesystem`, whose URI is `uri`, as the shard `name`."""
    with failures_named(f"{path} cannot be read"):
        details = patiently(lambda: filesystem.info(path))
        size, version = details["size"], version_of(filesystem, path, details)
        try:
            format_name, layout, end = _look_into(path, uri, size, corpus)
        except Damaged as error:
            if not corpus.skip_damaged:
                raise ExposureError(f"{error}; {_HOW_TO_SKIP}") from None
            return Shard(name, uri, fingerprint("damaged", size), corpus.text_column, skipped_bytes=size)
    if layout.group_bytes and corpus.where:
        _check_condition(path, corpus.where, layout.columns)
    entries = corpus.group_by if layout.group_bytes else ()
    # Parquet ends with an index, and an archive with a checksum. The end of a plain file says nothing of the rest.
    is_plain = size > _END_BYTES and not layout.group_rows and not layout.is_archive
    stamp = next((str(details[key]) for key in ("ETag", "etag", "blob_id", "mtime") if is_plain and key in details), "")
    sketch = fingerprint(size, end, corpus.text_column, stamp)
    return Shard(
        name,
        uri,
        fingerprint(sketch, corpus.where) if corpus.where else sketch,
        corpus.text_column,
        extra_columns=layout.extra_columns,
        group_rows=layout.group_rows,
        group_bytes=layout.group_bytes,
        is_archive=layout.is_archive,
        schema=layout.schema,
        where=corpus.where,
        groupings=tuple(grouping_of(entry, path, layout.columns, layout.has_urls) for entry in entries),
        size=size,
        signature=fingerprint(name, size, end, version) if version else None,
        stated_digest=stated_digest(details),
        format=format_name,
    )


def _look_into(path: str, uri: str, size: int, corpus: CorpusSettings) -> tuple[str, Layout, str]:
    """Returns the name of the file's format, its layout, and a hash of its end."""
    with open_file(uri, block_size=SMALL_BLOCK_BYTES) as file:
        start = file.read(_END_BYTES)
        file.seek(max(size - _END_BYTES, 0))
        end = file.read(_END_BYTES)
        if start.startswith(b"version https://git-lfs"):
            raise Damaged(f"{path} is a Git LFS pointer, not the data; run `git lfs pull`")
        file.seek(0)
        file_format = recognise(path, start)
        layout = file_format.inspect(file, FileInfo(path, uri, size, start, end), corpus)
    return file_format.name, layout, xxhash.xxh3_64_hexdigest(end)


def _check_condition(path: str, condition: str, columns: Sequence[str]) -> None:
    if missing := set(columns_of(WHERE, condition)) - set(columns):
        raise ExposureError(
            f"corpus.where: {path} has no column {min(missing)!r}; its columns are {', '.join(columns)[:300]}. "
            "Text in a condition needs 'quotation marks'"
        )


def unpacked_once(shard: Shard, corpus: CorpusSettings) -> Shard:
    """Reads an archive to its end, so that one which is cut short is found before the scan and not hours into it."""
    with open_file(shard.uri) as file:
        size = file.seek(0, os.SEEK_END)
        if not (problem := archives.damage_in(file)):
            return shard
    if not corpus.skip_damaged:
        raise ExposureError(f"{shard.path} cannot be unpacked: {problem}; {_HOW_TO_SKIP}")
    return replace(shard, group_bytes=(), skipped_bytes=size)
