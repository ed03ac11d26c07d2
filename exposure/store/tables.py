"""A study's Delta tables, read and written with no JVM."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, TypeAlias
from uuid import uuid4

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, Schema, WriterProperties, write_deltalake
from deltalake.transaction import AddAction
from filelock import FileLock, Timeout

from exposure.errors import ExposureError, first_line
from exposure.own_files import FORMAT_PROPERTY, TABLE_FILE, delta_options, in_the_way, unused_files, write_new
from exposure.store.lease import Lease
from exposure.store.schemas import FORMAT_VERSION, SCHEMAS, conformed
from exposure.store.scratch import batched

# Hadoop reads some of these as a glob, and delta-rs panics on others.
_UNSAFE_IN_A_PATH = re.compile(r"[\[\]{}*?%#^|\\]")

# Spark gives a whole row group to one task, so copied tables must not get the default of a million rows.
_COPY_FORMAT = WriterProperties(compression="ZSTD", max_row_group_size=65_536)
_ROWS_AT_ONCE = 2048
# The browser takes the lock for a moment at a time, which should not turn a run away.
_SECONDS_FOR_THE_LOCK = 2

Mode: TypeAlias = Literal["append", "overwrite"]
Rows: TypeAlias = pa.Table | Sequence[Mapping[str, Any]]


def one_of(column: str, values: Iterable[str]) -> str:
    """The SQL condition `column IN (values)`, quoted so that no value can be read as SQL."""
    literals = ", ".join("'" + value.replace("'", "''") + "'" for value in values)
    return f"{column} IN ({literals})" if literals else "false"


class Store:
    """A folder or URI that holds a study's Delta tables, as in `Store("my-study").read("support")`.

    The methods for tables take a `name` from `SCHEMAS`, which docs/reference.md describes. Their `where` is an SQL
    condition on the table's columns, such as "support > 0"; `one_of` quotes values for it. Each write is atomic.
    """

    def __init__(self, location: str) -> None:
        location = re.sub("^s3a://", "s3://", location.removeprefix("file://"))
        self.folder = None if "://" in location else Path(location).expanduser().resolve()
        self.location = str(self.folder or location.rstrip("/"))
        if sign := _UNSAFE_IN_A_PATH.search(self.location):
            raise ExposureError(f"the store {self.location} has {sign[0]} in its path, which Delta cannot take")
        self.is_on_s3 = self.location.startswith("s3://")
        if self.is_on_s3 and not find_spec("s3fs"):
            raise ExposureError("a store on S3 needs the s3 extra: pip install '.[s3]'")
        self._options = delta_options(self.location)
        self._lease: Lease | None = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Holds the store's lock during the block, or raises `ExposureError` if another run has it."""
        with ExitStack() as stack:
            try:
                if self.folder:
                    self.folder.mkdir(parents=True, exist_ok=True)
                    stack.enter_context(FileLock(self.folder / ".lock", timeout=_SECONDS_FOR_THE_LOCK))
                else:
                    stack.enter_context((lease := Lease(self.location)).held())
                    self._lease = lease
                    stack.callback(setattr, self, "_lease", None)
            except Timeout:
                raise ExposureError(f"another run is using the store {self.location}") from None
            except (OSError, ValueError, ImportError) as error:
                cause = getattr(error, "strerror", None) or first_line(error)
                raise ExposureError(f"the store {self.location} cannot be written: {cause}") from error
            yield

    def is_in_use(self) -> bool:
        """Whether a run holds the lock. A killed run seems to hold that of a remote store until the next one starts."""
        if self.folder is None:
            return Lease(self.location).is_taken()
        try:
            if (self.folder / ".lock").exists():
                with FileLock(self.folder / ".lock", blocking=False):
                    pass
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    def path(self, name: str) -> str:
        return f"{self.location}/{name}"

    def inside(self, folder: str) -> "Store":
        """Returns a store in a subfolder, which is protected by this store's lock."""
        store = Store(self.path(folder))
        store._lease = self._lease
        return store

    def exists(self, name: str) -> bool:
        # Asking delta-rs about a local path would create the folder.
        if self.folder and not (self.folder / name / "_delta_log").is_dir():
            return False
        return DeltaTable.is_deltatable(self._uri(name), self._options)

    def open(self, name: str) -> DeltaTable:
        """Returns the Delta table, and creates it empty if it does not exist. It raises if the format is too new."""
        if self._lease:
            self._lease.check()
        if not self.exists(name):
            if self.folder:
                (self.folder / name).mkdir(parents=True, exist_ok=True)
            return DeltaTable.create(
                self._uri(name),
                SCHEMAS[name],
                configuration={FORMAT_PROPERTY: str(FORMAT_VERSION)},
                storage_options=self._options,
                raise_if_key_not_exists=False,
            )
        table = DeltaTable(self._uri(name), storage_options=self._options)
        version = table.metadata().configuration.get(FORMAT_PROPERTY)
        if version is None:
            raise ExposureError(f"{self.path(name)} is a Delta table of another program; choose another store")
        if int(version) > FORMAT_VERSION:
            raise ExposureError(
                f"{self.path(name)} has format {version}, and this release reads up to {FORMAT_VERSION}; "
                "upgrade Exposure"
            )
        return table

    def open_for_writing(self, name: str) -> DeltaTable:
        """Opens the table and adds the columns of its schema that it lacks. Its earlier rows have null in those."""
        table = self.open(name)
        stored = {field.name for field in table.schema().fields}
        if missing := [field for field in SCHEMAS[name] if field.name not in stored]:
            # The format number is raised first, so that an older release never meets columns that it does not know.
            table.alter.set_table_properties({FORMAT_PROPERTY: str(FORMAT_VERSION)}, raise_if_not_exists=False)
            table.alter.add_columns(Schema.from_arrow(pa.schema(missing)).fields)
        return table

    def read(self, name: str, columns: Sequence[str] | None = None, where: str | None = None) -> pa.Table:
        """Returns `columns`, by default all, of the matching rows in no fixed order. A missing table reads as empty."""
        schema = pa.schema([SCHEMAS[name].field(column) for column in columns or SCHEMAS[name].names])
        if not self.exists(name):
            return schema.empty_table()
        return conformed(self._scan(name, schema.names, where).read_all(), schema)

    def rows(self, name: str, columns: Sequence[str] | None = None, where: str | None = None) -> Iterator[Any]:
        """Yields the rows that `read` would give, as dicts and in no fixed order, without holding them all."""
        schema = pa.schema([SCHEMAS[name].field(column) for column in columns or SCHEMAS[name].names])
        if self.exists(name):
            for batch in self._scan(name, schema.names, where):
                for part in conformed(pa.table(batch), schema).to_batches(_ROWS_AT_ONCE):
                    yield from part.to_pylist()

    def _scan(self, name: str, columns: Sequence[str], where: str | None) -> pa.RecordBatchReader:
        """Reads those of the columns that the stored table has. Reading must not change a table, so none is added."""
        table = self.open(name)
        stored = [field.name for field in table.schema().fields]
        present = [column for column in columns if column in stored] or stored[:1]
        return pa.RecordBatchReader.from_stream(table.scan(present, where))

    def count(self, name: str) -> int:
        return self.open(name).count() if self.exists(name) else 0

    def append(self, name: str, rows: Rows) -> None:
        self._write(name, rows, "append")

    def replace(self, name: str, rows: Rows, where: str | None = None) -> None:
        """In one commit, puts `rows` in place of the whole table or of the rows that match `where`."""
        self._write(name, rows, "overwrite", where)

    def write_rows(self, name: str, rows: Iterable[Mapping[str, Any]], mode: Mode, where: str | None = None) -> None:
        """Does what `append` or `replace` does, in one commit, for more rows than memory should hold.

        `rows` must not read a table as they come, since delta-rs cannot read while it writes.
        """
        schema = SCHEMAS[name]
        batches = (pa.RecordBatch.from_pylist(batch, schema) for batch in batched(rows, _ROWS_AT_ONCE))
        table, reader = self.open_for_writing(name), pa.RecordBatchReader.from_batches(schema, batches)
        if mode == "append":
            write_deltalake(table, reader, mode="append", writer_properties=_COPY_FORMAT)
        else:
            write_deltalake(table, reader, mode="overwrite", predicate=where, writer_properties=_COPY_FORMAT)

    def commit_files(self, name: str, files: Iterable[Path], mode: Mode) -> None:
        """Moves local parquet files that have the table's schema into it, and adds them in one commit."""
        table, added = self.open_for_writing(name), []
        for file in files:
            if rows := pq.read_metadata(file).num_rows:
                status = file.rename(Path(self.path(name), file.name)).stat()
                statistics = json.dumps({"numRecords": rows})
                added.append(AddAction(file.name, status.st_size, {}, int(status.st_mtime * 1000), True, statistics))
        table.create_write_transaction([*added], mode, table.schema())

    def copy_to(self, target: "Store", name: str, where: str) -> None:
        """Appends the matching rows to the same table of another store, without holding them all in memory."""
        if self.exists(name):
            schema = SCHEMAS[name]
            tables = (conformed(pa.table(batch), schema) for batch in self._scan(name, schema.names, where))
            rows = pa.RecordBatchReader.from_batches(schema, (each for table in tables for each in table.to_batches()))
            write_deltalake(target.open_for_writing(name), rows, mode="append", writer_properties=_COPY_FORMAT)

    def vacuum(self, name: str) -> int:
        """Deletes the files that Exposure wrote and the table's current version does not use. Returns their number."""
        filesystem, folder = self._filesystem(name)
        if unused := unused_files(self.open(name), filesystem, folder):
            filesystem.rm([f"{folder}/{file}" for file in unused])
        return len(unused)

    def drop_table(self, name: str) -> None:
        """Deletes one table. Files of the user's in its folder stay."""
        filesystem, folder = self._filesystem(name)
        self.delete(name)
        self.vacuum(name)
        filesystem.rm(f"{folder}/_delta_log", recursive=True)
        if self.folder:
            with suppress(OSError):
                (self.folder / name).rmdir()

    def drop(self) -> None:
        """Deletes the tables of a store that Exposure made inside another, and whatever folders that leaves empty."""
        filesystem, root = self._filesystem("")
        found = [file.removeprefix(f"{root}/").partition("/") for file in filesystem.find(root)]
        own = [
            f"{root}/{table}/{file}"
            for table, _, file in found
            if table in SCHEMAS and (file.startswith("_delta_log/") or TABLE_FILE.fullmatch(file))
        ]
        if own:
            filesystem.rm(own)
        for folder, _, _ in os.walk(self.folder, topdown=False) if self.folder else ():
            with suppress(OSError):
                os.rmdir(folder)

    def size(self, name: str) -> int:
        """The bytes of the files in the table's current version."""
        return sum(self.open(name).get_add_actions()["size_bytes"].to_pylist()) if self.exists(name) else 0

    def delete(self, name: str, where: str | None = None) -> None:
        """Deletes the matching rows, or all rows if `where` is None."""
        self.open(name).delete(where)

    def update(self, name: str, rows: pa.Table, on: str, where: str = "true") -> None:
        """Copies the other columns of `rows` into the stored rows that agree with them in column `on`."""
        changes = {column: f"new.{column}" for column in rows.column_names if column != on}
        table = self.open_for_writing(name)
        merge = table.merge(rows, f"old.{on} = new.{on} AND {where}", source_alias="new", target_alias="old")
        merge.when_matched_update(changes).execute()

    def has_file(self, name: str) -> bool:
        filesystem, path = self._filesystem(name)
        return filesystem.exists(path)

    def write_file(self, name: str, content: bytes) -> None:
        """Writes a new file, and raises if it exists. Files that are rewritten go through `OwnFiles`."""
        write_new(self.path(name), content)

    def names_in(self, folder: str) -> list[str]:
        filesystem, path = self._filesystem(folder)
        entries = filesystem.ls(path, detail=False) if filesystem.isdir(path) else []
        return [entry.rstrip("/").rpartition("/")[2] for entry in entries]

    @contextmanager
    def scratch(self) -> Iterator["Store"]:
        """A folder with a new name, which is deleted after the block with all that it holds."""
        scratch = self.inside(f"exposure-{uuid4().hex}")
        try:
            yield scratch
        finally:
            filesystem, path = scratch._filesystem("")
            if filesystem.exists(path):
                filesystem.rm(path, recursive=True)

    def require_room_for_tables(self) -> None:
        """Raises if a table's name is taken by a file or another program's table. A folder of other files is fine."""
        for name in sorted(SCHEMAS.keys() & self.names_in("")):
            if self.exists(name):
                self.open(name)
            elif self.folder and not (self.folder / name).is_dir():
                raise in_the_way(self.path(name))

    def _filesystem(self, name: str) -> tuple[Any, str]:
        # delta-rs writes behind fsspec's back, so a listing that fsspec remembers may be out of date.
        return fsspec.core.url_to_fs(self.path(name).rstrip("/"), use_listings_cache=False)

    def _write(self, name: str, rows: Rows, mode: Mode, where: str | None = None) -> None:
        schema = SCHEMAS[name]
        if not isinstance(rows, pa.Table):
            rows = pa.Table.from_pylist(list(rows), schema)
        data = rows.select(schema.names).cast(schema)
        if mode == "append":
            write_deltalake(self.open_for_writing(name), data, mode="append")
        else:
            write_deltalake(self.open_for_writing(name), data, mode="overwrite", predicate=where)

    def _uri(self, name: str) -> str:
        return (self.folder / name).as_uri() if self.folder else self.path(name)
