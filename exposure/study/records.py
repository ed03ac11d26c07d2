"""Which stages have finished, and from which inputs, so that no stage builds on stale tables."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.store.tables import Store, one_of

# `items` has a record of its own, but no command: `count` writes it.
_COMMANDS = {"items": "count"}


@dataclass
class Record:
    stage: str
    fingerprint: str
    inputs: dict[str, str]
    details: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def plan(cls, stage: str, inputs: Sequence["Record"], *settings: object) -> "Record":
        """The record that `stage` will leave, given all that affects its output."""
        sources = {record.stage: record.fingerprint for record in inputs}
        return cls(stage, fingerprint(stage, sources, settings), sources)


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store

    def current(self) -> dict[str, Record]:
        """The records whose inputs, and those inputs' inputs, still stand."""
        stored = self._stored()

        def stands(record: Record) -> bool:
            return all(
                stage in stored and stored[stage].fingerprint == expected and stands(stored[stage])
                for stage, expected in record.inputs.items()
            )

        return {stage: record for stage, record in stored.items() if stands(record)}

    def require(self, stage: str) -> Record:
        if record := self.current().get(stage):
            return record
        state = "is out of date" if stage in self._stored() else "has not finished"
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
        row = vars(record) | {"inputs": json.dumps(record.inputs), "details": json.dumps(record.details)}
        self._store.append("stages", [row])

    def _stored(self) -> dict[str, Record]:
        return {
            row["stage"]: Record(**row | {"inputs": json.loads(row["inputs"]), "details": json.loads(row["details"])})
            for row in self._store.read("stages").to_pylist()
        }
