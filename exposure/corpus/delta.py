"""Asks a Delta table which of its parquet files belong to its current version."""

import posixpath
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from exposure.errors import ExposureError, first_line

if TYPE_CHECKING:
    from deltalake import DeltaTable

LOG = "_delta_log"

# With these features a table's rows are still those of its files, apart from the cases that are checked below.
_KNOWN_FEATURES = {
    *("columnMapping", "deletionVectors", "timestampNtz", "typeWidening", "v2Checkpoint"),
    *("vacuumProtocolCheck", "variantType", "variantShredding"),
}
_COPY_IT = "write its rows to a new table or to parquet files, and give those as corpus.path"


def live_files(filesystem: Any, folder: str) -> set[str]:
    """Returns the paths of the table's current files. Refuses a table whose files alone would give a wrong count."""
    # Imported here, because tasks import this package to read shards and never need deltalake.
    from deltalake import DeltaTable
    from deltalake.exceptions import DeltaError

    with TemporaryDirectory() as copy:
        _copy_log(filesystem, folder, Path(copy))
        try:
            table = DeltaTable(copy)
            _check_features(table, folder)
            paths = table.get_add_actions().column("path").to_pylist()
        except DeltaError as error:
            problem = first_line(error).replace(copy, folder)
            raise ExposureError(f"the Delta table {folder} cannot be read: {problem}") from error
    if outside := next((path for path in paths if path.startswith("/") or ":/" in path), None):
        raise ExposureError(f"the Delta table {folder} is a shallow clone that refers to {outside}; {_COPY_IT}")
    return {f"{folder}/{unquote(path)}" for path in paths}


def _copy_log(filesystem: Any, folder: str, copy: Path) -> None:
    """deltalake reads a local copy of the log, because it knows fewer file systems and path names than fsspec."""

    def fetch(file: str) -> None:
        target = copy / posixpath.relpath(file, folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        filesystem.get_file(file, str(target))

    files = [file for file in filesystem.find(f"{folder}/{LOG}") if file.endswith((".json", ".parquet"))]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(fetch, files))


def _check_features(table: "DeltaTable", folder: str) -> None:
    features = {feature.removesuffix("-preview") for feature in table.protocol().reader_features or ()}
    if unknown := features - _KNOWN_FEATURES:
        raise ExposureError(f"the Delta table {folder} uses {', '.join(sorted(unknown))}; {_COPY_IT}")
    if any(
        each.metadata.get("delta.columnMapping.physicalName", each.name) != each.name for each in table.schema().fields
    ):
        raise ExposureError(
            f"the Delta table {folder} uses column mapping, which renames the columns in its files; {_COPY_IT}"
        )
    if "deletionVectors" in features and _has_deletion_vectors(table):
        raise ExposureError(
            f"the Delta table {folder} has deletion vectors, so its files still hold deleted rows; "
            f"run REORG TABLE ... APPLY (PURGE) on it in Spark, or {_COPY_IT}"
        )


def _has_deletion_vectors(table: "DeltaTable") -> bool:
    try:
        return any(batch.num_rows for batch in table.deletion_vectors())
    except Exception:  # deltalake tried to open the file of a vector, and only the log was copied
        return True
