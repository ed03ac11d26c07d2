"""Which stages have finished, and from which inputs, so that no stage builds on tables that are out of date."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.store.tables import Store, one_of
from exposure.versions import CODE_VERSIONS, FIRST_VERSIONS, raised_versions

# `items` has a record of its own, but no command: `count` writes it.
_COMMANDS = {"items": "count"}
_VERSIONED_TABLES = {
    "extract": ("mentions", "facts"),
    "items": ("items",),
    "count": ("counts", "candidates"),
    "verify": ("verdicts", "support"),
    "ask": ("questions",),
    "answer": ("answers",),
    "score": ("scores",),
}


@dataclass
class Record:
    """What a finished stage leaves in the table `stages`. `inputs` has the fingerprints of the stages that it read."""

    stage: str
    fingerprint: str
    inputs: dict[str, str]
    details: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def plan(
        cls, stage: str, inputs: Sequence["Record"], *settings: object, versions: Mapping[str, int] = CODE_VERSIONS
    ) -> "Record":
        """The record that `stage` will leave, given all that affects its output."""
        sources, tables = {record.stage: record.fingerprint for record in inputs}, _VERSIONED_TABLES.get(stage, ())
        identity = fingerprint(stage, sources, settings, *raised_versions(*tables, versions=versions))
        return cls(stage, identity, sources, {"code_versions": {table: versions[table] for table in tables}})

    @property
    def versions(self) -> dict[str, int]:
        """The versions of the code that made the stage's tables."""
        return FIRST_VERSIONS | self.details.get("code_versions", {})

    @property
    def is_from_older_code(self) -> bool:
        made_with = self.versions
        tables = _VERSIONED_TABLES.get(self.stage, ())
        return self.has_unchecked_sql or any(made_with[table] != CODE_VERSIONS[table] for table in tables)

    @property
    def has_unchecked_sql(self) -> bool:
        """Format 2 evaluated filters and groups with guessed types. The next `count` checks what they gave."""
        if self.stage != "count" or self.details.get("has_typed_sql"):
            return False
        corpora = self.details, *self.details.get("mixture", {}).values()
        return any(each.get("where") or each.get("group_by") for each in corpora)


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store

    def stored(self) -> dict[str, Record]:
        """Every record, whether it is current or not."""
        return {
            row["stage"]: Record(**row | {"inputs": json.loads(row["inputs"]), "details": json.loads(row["details"])})
            for row in self._store.read("stages").to_pylist()
        }

    def current(self, overlooking: tuple[str, str] | None = None) -> dict[str, Record]:
        """The records whose inputs have not changed since, nor the inputs of those inputs.

        `overlooking` names a stage and one input of it that is allowed to have changed.
        """
        stored = self.stored()

        def is_current(record: Record) -> bool:
            return all(
                stage in stored and stored[stage].fingerprint == expected and is_current(stored[stage])
                for stage, expected in record.inputs.items()
                if (record.stage, stage) != overlooking
            )

        return {stage: record for stage, record in stored.items() if is_current(record)}

    def require(self, stage: str) -> Record:
        if record := self.current().get(stage):
            return record
        state = "is out of date" if stage in self.stored() else "has not finished"
        command = _COMMANDS.get(stage, stage)
        raise ExposureError(f"{command} {state} in {self._store.location}; run `exposure {command}` first")

    def is_done(self, planned: Record) -> bool:
        record = self.current().get(planned.stage)
        return record is not None and record.fingerprint == planned.fingerprint

    @contextmanager
    def writing(self, record: Record) -> Iterator[dict[str, Any]]:
        """The stage has no record while its tables change, so a run that dies leaves it unfinished."""
        self._store.delete("stages", one_of("stage", [record.stage]))
        yield record.details
        self.write(record)

    def write(self, record: Record) -> None:
        row = vars(record) | {"inputs": json.dumps(record.inputs), "details": json.dumps(record.details)}
        self._store.replace("stages", [row], one_of("stage", [record.stage]))
