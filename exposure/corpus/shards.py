"""A corpus in its parts: a shard is a file, a split is a task's share of one, and documents come in batches."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from math import ceil, inf

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from exposure.corpus.expressions import Grouping
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.settings import CorpusSettings

MOST_DOCUMENT_BYTES = 100_000_000

_MOST_TURNS = 64


@dataclass(frozen=True)
class Shard:
    name: str
    """The file's path below the corpus, without its extension."""
    uri: str
    sketch: str
    """A hash of the file's size and last bytes, and of how it is read. It is quick to make, but can miss an edit."""
    text_column: str
    extra_columns: tuple[str, ...] = ()
    group_rows: tuple[int, ...] = ()
    """The number of rows in each row group. It is empty if the format does not tell, as JSON does not."""
    group_bytes: tuple[int, ...] = ()
    """The size of the text in each row group, once decompressed. With no `group_rows`, one estimate for the file."""
    is_archive: bool = False
    """Whether the file is compressed as a whole, so that only unpacking it shows if it is complete."""
    skipped_bytes: int | None = None
    """Set for a damaged file. It keeps its place among the shards, and has no documents."""
    schema: str = ""
    """A fingerprint of the names and types of the file's columns, if its format has them."""
    where: str | None = None
    """The condition that a document must meet to be read."""
    changes: str | None = None
    """If `rewrite` wrote this file, the URI of its list of changes."""
    groupings: tuple[Grouping, ...] = ()
    """One for each entry of `corpus.group_by`."""
    corpus: str | None = None
    """The name of its corpus in `corpus.mixture`."""
    size: int = 0
    signature: str | None = None
    """It changes whenever the file is written, and may change when it is only copied."""
    stated_digest: str | None = None
    """The SHA-256 that the file system gives for the file, if it gives one."""
    digest: str | None = None
    """The SHA-256 of the file. The store fills it in, since it remembers the digest for each signature."""
    format: str = ""
    """The name of its format in `exposure.corpus.formats`. It is empty if the file could not be inspected."""

    @property
    def fingerprint(self) -> str:
        """Identifies the shard's documents, wherever the file lies. Until there is a digest, it is the sketch."""
        return (
            fingerprint(self.digest, self.text_column, self.where, bool(self.changes)) if self.digest else self.sketch
        )

    @property
    def path(self) -> str:
        return self.uri.removeprefix("file://")

    @property
    def file_name(self) -> str:
        """The file's path below the corpus, with its extension."""
        return posixpath.join(posixpath.dirname(self.name), posixpath.basename(self.uri))


@dataclass(frozen=True)
class Split:
    """Consecutive row groups of one shard. A file with no row groups is one group."""

    shard: Shard
    groups: range
    first_row: int
    size: int
    turn: int = 0
    turns: int = 1
    """Tasks share a large group by taking turns at its batches. Each has to unpack all of it."""

    def has_batch(self, number: int) -> bool:
        return number % self.turns == self.turn


@dataclass(frozen=True)
class Documents:
    """A batch of consecutive rows of one shard."""

    shard: str
    first_row: int
    texts: pa.LargeStringArray
    """A row with no text keeps its place, as an empty text."""
    ids: pa.Array | None
    urls: pa.Array | None
    filtered_out: int = 0
    """How many rows do not meet `corpus.where`. They too keep their places, as empty texts."""
    groups: list[tuple[str, ...] | None] | None = None
    """Each row's value for each entry of `corpus.group_by`. A row that is filtered out is in no group."""

    def doc_ids(self) -> list[str]:
        given = self.ids.to_pylist() if self.ids is not None else [None] * len(self.texts)
        rows = enumerate(given, self.first_row)
        return [f"{self.shard}_{row}" if doc_id is None else doc_id for row, doc_id in rows]

    def only(self, wanted: np.ndarray) -> "Documents":
        """Empties the text of all other rows. They keep their places, so row numbers and ids stay as they are."""
        return replace(self, texts=pc.if_else(wanted, self.texts, pa.scalar("", pa.large_string())))

    def cropped(self, characters: int) -> "Documents":
        return replace(self, texts=pc.utf8_slice_codeunits(self.texts, 0, characters))

    def count_without_text(self) -> int:
        return int(np.count_nonzero(pc.binary_length(self.texts).to_numpy() == 0)) - self.filtered_out

    def hashes(self) -> list[int]:
        """Returns a hash of each text, by which exact copies of a document are recognised."""
        return [xxhash.xxh3_64_intdigest(text.as_buffer()) >> 1 for text in self.texts]

    def sites(self) -> pa.Array:
        if self.urls is None:
            return pa.nulls(len(self.texts), pa.string())
        host = r"^\s*(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#@]*@)?(?:www\.)?(?P<host>[^/?#:\s]+)"
        return pc.struct_field(pc.extract_regex(pc.utf8_lower(self.urls), host), "host")


def split_shards(shards: Sequence[Shard], target_bytes: int, most_bytes: float = inf) -> list[Split]:
    """Joins small row groups into splits of `target_bytes`. Several tasks share a split larger than `most_bytes`."""
    splits = []
    for shard in shards:
        first_group = first_row = size = 0
        for after, group_bytes in enumerate(shard.group_bytes, 1):
            size += group_bytes
            if size >= target_bytes or after == len(shard.group_bytes):
                turns = min(ceil(size / most_bytes) or 1, _MOST_TURNS)
                groups = range(first_group, after)
                splits += [Split(shard, groups, first_row, size // turns, turn, turns) for turn in range(turns)]
                first_row += sum(shard.group_rows[first_group:after])
                first_group, size = after, 0
    return splits


def choose(names: Sequence[str], corpus: CorpusSettings) -> list[str]:
    """Returns the shards that `corpus.shards` and `corpus.first_shards` select, in name order."""
    chosen: set[str] = set() if corpus.shards else set(names)
    for pattern in corpus.shards:
        matching = [name for name in names if name == pattern or fnmatchcase(name, pattern)]
        if not matching:
            raise ExposureError(f"corpus.shards: no shard matches {pattern!r}; names look like {names[0]!r}")
        chosen.update(matching)
    return sorted(chosen)[: corpus.first_shards]
