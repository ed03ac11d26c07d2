"""Brings a store of an earlier format up to today's. No other code knows that there were earlier formats.

Format 1 kept no choices and no identities, and counted without bands. Format 2 hashed its identities otherwise, and
kept the support of readings in two tables. Reading such a store changes nothing in it, and the first command that
locks it migrates it for good. Each step can be repeated and the number is raised last, so a kill loses nothing.

Work that today's code would do in the same way gets today's identity, so that it is not paid for again. Work of older
code, such as counts that missed the other forms of a name, stays readable until its stage runs again and sets it aside.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from tempfile import TemporaryDirectory

from deltalake import DeltaTable

from exposure.own_files import FORMAT_PROPERTY
from exposure.progress import say
from exposure.store.migration import keys, tables
from exposure.store.migration.keys import claim_work
from exposure.store.migration.verdicts import claim_verdicts
from exposure.store.schemas import FORMAT_VERSION
from exposure.store.tables import Store

__all__ = ["MigratingStore", "claim_verdicts", "claim_work"]

# Every store that holds any work has one of these tables, so their format stands for the store's.
_MARKED = ("choices", "stages")


class MigratingStore(Store):
    """A store that looks like one of today's format, whichever release wrote it."""

    _is_known_to_be_current = False

    @contextmanager
    def locked(self) -> Iterator[None]:
        with super().locked():
            if self._is_old():
                say(f"store: {self.location} is brought up to format {FORMAT_VERSION}; all its work is kept")
                _migrate(self._as_stored())
            yield

    def exists(self, name: str) -> bool:
        return self._preview.exists(name) if name in tables.REWRITTEN and self._is_old() else super().exists(name)

    def open(self, name: str) -> DeltaTable:
        return self._preview.open(name) if name in tables.REWRITTEN and self._is_old() else super().open(name)

    @cached_property
    def _preview(self) -> Store:
        """The few small tables that the migration rewrites, in a temporary folder, for a command that only reads."""
        self._temporary_folder = TemporaryDirectory(prefix="exposure-")
        preview = Store(self._temporary_folder.name)
        tables.rewrite(self._as_stored(), preview)
        return preview

    def _is_old(self) -> bool:
        if not self._is_known_to_be_current:
            stored = self._as_stored()
            formats = (stored.open(name).metadata().configuration for name in _MARKED if stored.exists(name))
            self._is_known_to_be_current = all(int(each[FORMAT_PROPERTY]) == FORMAT_VERSION for each in formats)
        return not self._is_known_to_be_current

    def _as_stored(self) -> Store:
        return self.inside("")


def _migrate(store: Store) -> None:
    tables.rewrite(store, store)
    tables.fill_in(store)
    keys.renew(store)
    tables.list_own_files(store)
    for name in filter(store.exists, tables.RETIRED):
        store.drop_table(name)
    for name in filter(store.exists, _MARKED):
        store.open(name).alter.set_table_properties({FORMAT_PROPERTY: str(FORMAT_VERSION)}, raise_if_not_exists=False)
