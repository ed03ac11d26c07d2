"""What a corpus format must do, and what formats share.

A format only describes a file and yields its rows. Everything else is done for it: listing, identities, sharing a file
among tasks, `corpus.where`, `corpus.group_by`, and fetching documents by their row.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence, Sized
from typing import IO, Any, ClassVar, NamedTuple
from uuid import UUID

import pyarrow as pa

from exposure.arrays import Ints
from exposure.corpus.edits import Change, Edits
from exposure.corpus.expressions import Columns, values_in
from exposure.corpus.shards import Documents, Shard, Split
from exposure.errors import ExposureError
from exposure.settings import CorpusSettings


class Damaged(ExposureError):
    """The file is cut short or corrupt. `corpus.skip_damaged=true` leaves such a file out."""


class NoDocuments(ExposureError):
    """The file has nothing that looks like a document. In a folder, it may be a description of the data."""


class BadRow(Exception):
    """A row cannot be read. Its arguments are the row's number in the file, and the cause."""


class FileInfo(NamedTuple):
    """What is known of a file before its format looks at it."""

    path: str
    uri: str
    size: int
    start: bytes
    end: bytes
    """`start` and `end` are the file's first and last 64 KB."""


class Layout(NamedTuple):
    """What a format finds in a file. A group is a run of rows that can be read without the rows before it."""

    group_bytes: tuple[int, ...] = ()
    """The size of the text in each group, which may be an estimate. A file with no rows has no groups."""
    group_rows: tuple[int, ...] = ()
    """The exact number of rows in each group. Leave it empty if it is not known, and give the file one group."""
    columns: Sequence[str] = ()
    """The names that `corpus.where` and `corpus.group_by` may use."""
    extra_columns: tuple[str, ...] = ()
    """Those of the columns "id" and "url" that the default `decode` is to read."""
    has_urls: bool = False
    """Whether the documents can be grouped by their site."""
    is_archive: bool = False
    """Whether the file is compressed as a whole. It is then unpacked once before a scan, to see that it is complete."""
    schema: str = ""
    """A fingerprint of the columns and their types. `rewrite` copies a row only into a file with the same one."""


class Format(ABC):
    """A format of corpus files. A subclass needs a `name`, `extensions`, `inspect` and `batches`."""

    name: ClassVar[str]
    """As messages show it."""
    extensions: ClassVar[tuple[str, ...]]
    """The endings of the files that are read from a folder, in lower case and with their dots."""
    magic: ClassVar[bytes] = b""
    """The bytes with which each such file starts, if there are any. They count for more than an extension."""
    description_extensions: ClassVar[tuple[str, ...]] = ()
    """The endings that descriptions of the data have too. A folder's file with one and no documents is left out."""
    batch_rows: ClassVar[int] = 256
    batch_bytes: ClassVar[int] = 8_000_000
    """The limits of a batch, since a search needs 16 times its size in memory. A larger document comes alone."""

    @abstractmethod
    def inspect(self, file: IO[bytes], info: FileInfo, corpus: CorpusSettings) -> Layout:
        """Checks a file, which is open at its start, and reads no more of it than it must.

        Raises `Damaged`, `NoDocuments` or, for a mistake such as a wrong `corpus.text_column`, an `ExposureError`.
        """

    @abstractmethod
    def batches(self, file: IO[bytes], split: Split, columns: Sequence[str]) -> Iterator[Sized]:
        """Yields every row of the groups in `split.groups`, in order and in batches whose `len` is their rows.

        Each call must cut the batches at the same places, because tasks share a large group by taking turns at its
        batches. Unless the format has its own `decode`, a batch is an Arrow table with the given `columns`, of which
        the first holds the text.
        """

    def decode(self, batch: Any, shard: Shard, first_row: int, in_sql: Sequence[str]) -> tuple[Documents, Columns]:
        """Returns a document for each row of a batch, and the values of the columns `in_sql`. It may raise `BadRow`.

        This is called only for the batches of a task's own turn, so any costly parsing belongs here.
        """
        pieces = batch.to_batches()
        rows = pa.concat_batches(pieces) if len(pieces) > 1 else pieces[0]
        extra = {name: labels(rows.column(name)) for name in shard.extra_columns}
        texts = _valid_text(rows.column(shard.text_column))
        documents = Documents(shard.name, first_row, texts, extra.get("id"), extra.get("url"))
        return documents, {name: values_in(rows.column(name)) for name in in_sql}

    def rows_with_ids(self, shard: Shard, ids: pa.Array) -> list[int] | None:
        """The rows that have one of these ids, if they can be found without reading the texts, and otherwise None."""
        return None


class RewritableFormat(Format):
    """A format that `exposure rewrite` can also write."""

    @abstractmethod
    def whole_rows(self, file: IO[bytes], shard: Shard, rows: Ints) -> Iterator[bytes]:
        """Yields each of these rows, which are in rising order, with all its columns and as `write_edited` takes it."""

    @abstractmethod
    def write_edited(self, file: IO[bytes], shard: Shard, edits: Edits, sink: IO[bytes]) -> list[Change]:
        """Writes the file to `sink` with rows removed and copies added, and returns a record of each change."""


def require_text_column(path: str, columns: Sequence[str], text_column: str) -> None:
    if text_column not in columns:
        raise ExposureError(
            f"{path} has no text column {text_column!r}; its columns are {', '.join(columns)}. "
            "Name the right one with corpus.text_column"
        )


def labels(column: pa.Array) -> pa.Array:
    """Turns a column of ids or URLs into text, whatever its type."""
    if isinstance(column.type, pa.UuidType):
        return pa.array([each and str(each) for each in column.to_pylist()], pa.string())
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if not (pa.types.is_fixed_size_binary(kind) or kind in (pa.binary(), pa.large_binary(), pa.binary_view())):
        return column.cast(pa.string())
    return pa.array([None if each is None else _label_of(each) for each in column.to_pylist()], pa.string())


def _label_of(value: bytes) -> str:
    """Bytes that are no text are a UUID or a digest, and are written as those usually are."""
    text = value.decode(errors="surrogateescape")
    if text.isprintable():
        return text
    return str(UUID(bytes=value)) if len(value) == 16 else value.hex()


def _valid_text(column: pa.Array) -> pa.LargeStringArray:
    """A file may hold bytes that are no UTF-8. Each becomes U+FFFD, and does not end the run."""
    raw = column.cast(pa.large_binary()).fill_null(b"")
    try:
        return raw.cast(pa.large_string())
    except pa.ArrowInvalid:
        return pa.array([text.decode(errors="replace") for text in raw.to_pylist()], pa.large_string())
