"""Checks one file of a corpus and describes it as a shard, before any long work starts."""

import os
import re
from dataclasses import replace
from typing import IO, Any, TypedDict

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from exposure.corpus import archives, files, json_rows
from exposure.corpus.expressions import SITE, WHERE, Grouping, columns_of, columns_wanted, grouping_of
from exposure.corpus.files import open_file, patiently
from exposure.corpus.shards import MOST_DOCUMENT_BYTES, Shard
from exposure.errors import ExposureError, first_line
from exposure.identity import fingerprint
from exposure.settings import CorpusSettings

_FOOTER_BYTES = 1 << 16
_TYPICAL_COMPRESSION = 3
_HOW_TO_SKIP = "corpus.skip_damaged=true leaves such files out"
# How far into a JSON file we look for the text field before we take corpus.text_column to be wrong.
_PROBE_BYTES = 1 << 24
_WRAPPERS = ("data", "rows", "records", "documents", "train", "0")


class NoDocuments(ExposureError):
    """A JSON file has nothing that looks like a document. In a folder, it may be a description of the data."""


class _Damaged(ExposureError):
    pass


class _Layout(TypedDict, total=False):
    """The fields of a `Shard` that depend on the format of its file."""

    extra_columns: tuple[str, ...]
    group_rows: tuple[int, ...]
    group_bytes: tuple[int, ...]
    is_archive: bool
    schema: str
    groupings: tuple[Grouping, ...]


def inspect(filesystem: Any, name: str, path: str, uri: str, corpus: CorpusSettings) -> Shard:
    size = 0
    try:
        info = patiently(lambda: filesystem.info(path))
        size, version = info["size"], files.version_of(filesystem, path, info)
        # The usual read-ahead would fetch megabytes of each of thousands of remote files.
        with open_file(uri, block_size=_FOOTER_BYTES) as file:
            start = file.read(_FOOTER_BYTES)
            file.seek(max(size - _FOOTER_BYTES, 0))
            footer = file.read(_FOOTER_BYTES)
            if start.startswith(b"version https://git-lfs"):
                raise _Damaged(f"{path} is a Git LFS pointer, not the data; run `git lfs pull`")
            if start.startswith(b"PAR1") or path.lower().endswith((".parquet", ".pq")):
                layout = _parquet(file, path, corpus.text_column)
            else:
                layout = _json(file, path, corpus.text_column, size, start, footer)
        if (corpus.where or corpus.group_by) and layout.get("group_bytes"):
            with open_file(uri, block_size=_FOOTER_BYTES) as file:
                columns, has_urls = _columns(file, corpus, is_parquet="group_rows" in layout)
            _check_condition(path, corpus.where, columns)
            layout["groupings"] = tuple(grouping_of(each, path, columns, has_urls) for each in corpus.group_by)
    except _Damaged as error:
        if not corpus.skip_damaged:
            raise ExposureError(f"{error}; {_HOW_TO_SKIP}") from None
        return Shard(name, uri, fingerprint("damaged", size), corpus.text_column, skipped_bytes=size)
    except ExposureError:
        raise
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"{path} cannot be read: {first_line(error)}") from error
    is_plain = size > _FOOTER_BYTES and not layout.get("group_rows") and not layout.get("is_archive")
    stamp = next((str(info[name]) for name in ("ETag", "etag", "blob_id", "mtime") if is_plain and name in info), "")
    end = xxhash.xxh3_64_hexdigest(footer)
    sketch = fingerprint(size, end, corpus.text_column, stamp)
    return Shard(
        name,
        uri,
        fingerprint(sketch, corpus.where) if corpus.where else sketch,
        corpus.text_column,
        where=corpus.where,
        size=size,
        signature=fingerprint(name, size, end, version) if version else None,
        stated_digest=files.stated_digest(info),
        **layout,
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


def _parquet(file: IO[bytes], path: str, text_column: str) -> _Layout:
    try:
        parquet = pq.ParquetFile(file)
        metadata, schema = parquet.metadata, parquet.schema_arrow
    except pa.ArrowException as error:
        raise _Damaged(f"{path} is not a readable parquet file: {first_line(error).rstrip('.')}") from error
    if text_column not in schema.names:
        raise ExposureError(
            f"{path} has no text column {text_column!r}; its columns are {', '.join(schema.names)}. "
            "Name the right one with corpus.text_column"
        )
    leaves = {metadata.schema.column(index).path: index for index in range(metadata.num_columns)}
    is_text = text_column in leaves and metadata.schema.column(leaves[text_column]).physical_type == "BYTE_ARRAY"
    # pandas gives the type null to a column in which no row has a text.
    if not is_text and not pa.types.is_null(schema.field(text_column).type):
        raise ExposureError(f"column {text_column!r} of {path} holds {schema.field(text_column).type}, not text")
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    sizes = tuple(group.column(leaves[text_column]).total_uncompressed_size for group in groups)
    if any(size > MOST_DOCUMENT_BYTES * max(group.num_rows, 1) for size, group in zip(sizes, groups, strict=True)):
        raise ExposureError(f"{path} has documents over the limit of {MOST_DOCUMENT_BYTES / 1e6:,.0f} MB; split them")
    return {
        "extra_columns": tuple(column for column in ("id", "url") if column in leaves and column != text_column),
        "group_rows": tuple(group.num_rows for group in groups),
        "group_bytes": sizes,
        "schema": fingerprint([str(field) for field in schema]),
    }


def _json(file: IO[bytes], path: str, text_column: str, size: int, start: bytes, footer: bytes) -> _Layout:
    is_compressed = archives.is_archive(file)
    try:
        has_rows = _check_text_field(file, path, text_column)
    except ValueError as error:
        if not is_compressed and json_rows.is_cut_short(start, footer) and _mentions(text_column, start):
            raise _Damaged(f"{path} is cut short in its last line") from None
        raise (ExposureError if _mentions(text_column, start) else NoDocuments)(f"{path}, {error}") from None
    except Exception as error:
        if not archives.is_damage(error):
            raise
        raise _Damaged(f"{path} cannot be unpacked: {first_line(error)}") from error
    if not has_rows:
        return {}
    if not is_compressed and json_rows.is_cut_short(start, footer):
        raise _Damaged(f"{path} is cut short in its last line")
    return {"group_bytes": (size * (_TYPICAL_COMPRESSION if is_compressed else 1),), "is_archive": is_compressed}


def _check_text_field(file: IO[bytes], path: str, text_column: str) -> bool:
    """Reads up to the first row that has the text field, and tells whether the file has any rows."""
    seen: dict[str, None] = {}
    probed = 0
    for number, (row, size) in enumerate(json_rows.rows_of(archives.unpacked(file))):
        try:
            fields = json_rows.fields_of(row)
            if not isinstance(fields.get(text_column), str) and _wraps_documents(fields, text_column):
                raise ExposureError(
                    f"{path} holds all its documents in one JSON object, which cannot be read in parts; "
                    "save it as JSON Lines (in pandas: orient='records', lines=True)"
                )
            json_rows.document_of(fields, text_column)
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from None
        if text_column in fields:
            return True
        seen |= dict.fromkeys(fields)
        if (probed := probed + size) > _PROBE_BYTES and number:
            break
    else:
        if not probed:
            return False
    # Many megabytes of rows are no description of the data, and must not be left out as one.
    raise (ExposureError if probed > _PROBE_BYTES and number else NoDocuments)(
        f"{path} has no text field {text_column!r} among {', '.join(seen)[:200]}; name it with corpus.text_column"
    )


def _columns(file: IO[bytes], corpus: CorpusSettings, is_parquet: bool) -> tuple[list[str], bool]:
    """The file's columns, and whether it has URLs. Writers of JSON may leave null fields out, so there we look on."""
    if is_parquet:
        names = pq.ParquetFile(file).schema_arrow.names
        return names, "url" in names
    needed = {name for entry in corpus.group_by for name in columns_wanted(entry)}
    needed.update(columns_of(WHERE, corpus.where) if corpus.where else ())
    seen: dict[str, None] = {}
    has_urls, probed = False, 0
    for row, size in json_rows.rows_of(archives.unpacked(file)):
        seen |= dict.fromkeys(fields := json_rows.fields_of(row))
        has_urls = has_urls or json_rows.document_of(fields, corpus.text_column).url is not None
        if needed - seen.keys() <= ({SITE} if has_urls else set()) or (probed := probed + size) > _PROBE_BYTES:
            break
    return list(seen), has_urls


def _check_condition(path: str, condition: str | None, columns: list[str]) -> None:
    if condition and (missing := set(columns_of(WHERE, condition)) - set(columns)):
        raise ExposureError(
            f"corpus.where: {path} has no column {min(missing)!r}; its columns are {', '.join(columns)[:300]}. "
            "Text in a condition needs 'quotation marks'"
        )


def _wraps_documents(fields: dict[str, Any], text_column: str) -> bool:
    """Recognises the forms of pandas' `to_json` other than records, and objects such as {"data": [...]}."""
    column, names = fields.get(text_column), fields.get("columns")
    if isinstance(column, list) or (isinstance(column, dict) and next(iter(column), "").isdigit()):
        return True
    inner = (each[0] if isinstance(each, list) and each else each for each in map(fields.get, _WRAPPERS))
    has_rows = any(isinstance(row, dict) and isinstance(row.get(text_column), str) for row in inner)
    return has_rows or ("data" in fields and isinstance(names, list) and text_column in names)


def _mentions(text_column: str, start: bytes) -> bool:
    """Tells whether a file that cannot be parsed was nevertheless meant to hold documents."""
    return bool(re.search(rb'"%b"\s*:\s*"' % re.escape(text_column.encode()), start))
