"""Keeps finished work that does not fit the current settings in STORE/set_aside, in case they are changed back."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import Any

from exposure.store.schemas import SCHEMAS
from exposure.store.tables import Store, one_of

FOLDER = "set_aside"
_NAME = re.compile(r"(extract|count|answer)-\d+")


@dataclass(frozen=True)
class Parcel:
    """The rows that one command set aside, in a small store of their own."""

    name: str
    stage: str
    reason: str
    created: str
    details: Mapping[str, Any]
    store: Store

    def size(self) -> int:
        return sum(map(self.store.size, SCHEMAS))


class SetAside:
    """A store's parcels. One exists once the table `parcels` lists it; an unlisted folder is an interrupted copy."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def parcels(self, stage: str | None = None) -> list[Parcel]:
        """Lists the parcels of one stage or of all, the newest first."""
        rows = self._store.read("parcels", where=stage and one_of("stage", [stage])).to_pylist()
        return [
            Parcel(**row | {"details": json.loads(row["details"])}, store=self._store.inside(f"{FOLDER}/{row['name']}"))
            for row in sorted(rows, key=lambda row: row["created"], reverse=True)
        ]

    @contextmanager
    def packing(self, stage: str, reason: str, **details: object) -> Iterator[Store]:
        """Yields an empty store to copy rows into. The caller removes the originals only after the block."""
        taken = {parcel.name for parcel in self.parcels(stage)}
        name = next(name for number in count(1) if (name := f"{stage}-{number}") not in taken)
        parcel = self._store.inside(f"{FOLDER}/{name}")
        parcel.drop()
        yield parcel
        row = {"name": name, "stage": stage, "reason": reason, "created": datetime.now(UTC).isoformat()}
        self._store.append("parcels", [row | {"details": json.dumps(details)}])

    def remove(self, parcel: Parcel) -> None:
        self._store.delete("parcels", one_of("name", [parcel.name]))
        parcel.store.drop()

    def remove_unlisted(self) -> None:
        """Deletes the copies that were cut short. The user may keep other things in the folder, even a whole study."""
        listed = {parcel.name for parcel in self.parcels()}
        for name in set(filter(_NAME.fullmatch, self._store.names_in(FOLDER))) - listed:
            self._store.inside(f"{FOLDER}/{name}").drop()
        if self._store.folder:
            with suppress(OSError):
                (self._store.folder / FOLDER).rmdir()
