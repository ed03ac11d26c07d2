"""What `rewrite` and `export documents` search with: the keys that were typed, and otherwise those of the study.

A typed key holds for the one command. The study's items, stages and choices stay as they are.
"""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from exposure.errors import ExposureError
from exposure.settings import Settings, VerifySettings
from exposure.stages.count.qrels import is_counted_in_a_corpus
from exposure.stages.count.search import COLUMNS, digests_of
from exposure.stages.typed_keys import require_honoured
from exposure.store.items import items_of_file, read_sorted
from exposure.store.records import ItemsRecord
from exposure.store.scan_identities import keys_that_found_the_items
from exposure.store.study import Study, existing_study


class Basis:
    def __init__(self, settings: Settings, command: str) -> None:
        # With `items.path` the store may be new. Otherwise a mistyped store must not be made.
        study = Study(settings) if settings.items.path else existing_study(settings)
        require_honoured(study, ["count", "verify", command])
        self._typed, records = settings.typed, study.records.stored()
        counted, verified = records.get("count"), records.get("verify")
        self.counted = counted if counted and counted.is_of_a_corpus else None
        self._verified = verified.settings if verified and self.counted else {}
        for name in ("language", "corpus"):
            if getattr(settings.items, name) and not settings.items.path:
                raise ExposureError(f"items.{name} says how to read items.path, which is not given")
        self.study = Study(self._as_counted(study))

    @cached_property
    def items(self) -> pa.Table:
        if self.study.settings.items.path:
            return items_of_file(self.study)
        self.study.records.require(ItemsRecord)
        return read_sorted(self.study)

    @cached_property
    def item_ids(self) -> set[str]:
        return set(self.items["item_id"].to_pylist())

    @property
    def verify(self) -> VerifySettings:
        now = self.study.settings.verify.model_dump()
        return VerifySettings(**(self._verified or now) | {name: now[name] for name in self._typed_of_verify})

    @property
    def has_hits(self) -> bool:
        """Whether the table `hits` has what this search would find in the shards that were counted."""
        counted = self.counted
        if counted is None or counted.is_from_older_code or counted.crop != self.study.settings.count.crop:
            return False
        return is_counted_in_a_corpus(self.study) and not self.unlike_count()

    def unlike_count(self) -> str | None:
        """Names a setting with which `count` would have found other documents than it did."""
        study = self.study
        now = {"language": study.settings.language, "count.window": study.settings.count.window}
        now |= {"count.crop": study.settings.count.crop} if "count.crop" in self._typed else {}
        for key, value in now.items() if self.counted else ():
            if value != getattr(self.counted, key.removeprefix("count.")):
                return key
        if not study.settings.items.path and "relations" not in self._typed:
            return None
        if self.counted:
            sought = study.store.read("item_sets", ["digest"])["digest"].to_numpy()
        else:
            sought = digests_of(study, read_sorted(study, COLUMNS))
        if np.isin(digests_of(study, self.items.select(COLUMNS)), sought).all():
            return None
        return "set of items, aliases or relations"

    def unlike_verify(self) -> str | None:
        now = self.study.settings.verify.model_dump()
        different = (name for name in self._typed_of_verify if now[name] != self._verified.get(name, now[name]))
        return next((f"verify.{name}" for name in different), None)

    @property
    def _typed_of_verify(self) -> list[str]:
        return sorted({key.split(".")[1] for key in self._typed if key.startswith("verify.")})

    def _as_counted(self, study: Study) -> Settings:
        """`count.crop` is not taken over, since a removal must also cover the ends of documents."""
        settings, noted = study.given_settings, keys_that_found_the_items(study)
        count = self.counted.model_dump(include={"window", "best"}) if self.counted else {}
        count = {name: value for name, value in count.items() if f"count.{name}" not in self._typed}
        changes: dict[str, Any] = {"count": settings.count.model_copy(update=count)}
        if "relations" not in self._typed and noted.get("relations"):
            changes["relations"] = noted["relations"]
        if (
            "items.aliases" not in self._typed
            and noted.get("items.aliases")
            and noted["items.path"] == settings.items.path
        ):
            changes["items"] = settings.items.model_copy(update={"aliases": noted["items.aliases"]})
        return settings.model_copy(update=changes)
