"""validate support: the real count and verify, scored against labelled passages."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from exposure.analysis.agreement import agreement
from exposure.items.labels import Label, read_labels
from exposure.report.terminal import print_agreement
from exposure.settings import Settings
from exposure.stages import count, verify
from exposure.stages.study import Study


def validate_support(settings: Settings, path: str) -> dict[str, Any]:
    """A passage that is no candidate for its fact, or that gets no verdict, counts as "no"."""
    labels = read_labels(path)
    with tempfile.TemporaryDirectory(prefix="exposure-") as folder:
        study = Study(_study_of(labels, Path(folder), settings), is_temporary=True)
        with study.exclusive():
            count.run(study)
            verify.run(study)
        evidence = study.store.read("evidence", ["item_id", "row", "supported"]).to_pylist()
    found = {(row["item_id"], row["row"]): row["supported"] for row in evidence}
    keys = [(label.fact["id"], row) for row, label in enumerate(labels)]
    judges: dict[str, list[Any]] = {
        "+".join(settings.verify.verifiers): [bool(found.get(key)) for key in keys],
        "any candidate": [key in found for key in keys],
    }
    if all(label.baseline is not None for label in labels):
        judges["ExposureQA's label"] = [label.baseline for label in labels]
    parts = {
        "held out": [row for row, label in enumerate(labels) if not label.is_for_tuning],
        "tuning": [row for row, label in enumerate(labels) if label.is_for_tuning],
        "all": list(range(len(labels))),
    }
    results = {
        part: {
            judge: agreement(*zip(*((labels[r].supported, said[r], keys[r][0]) for r in rows), strict=True))
            for judge, said in judges.items()
        }
        for part, rows in parts.items()
        if rows
    }
    print_agreement(results, sum(found.get(key, False) is None for key in keys))
    return results


def _study_of(labels: Sequence[Label], folder: Path, settings: Settings) -> Settings:
    """Each passage becomes a document, and every candidate is verified."""
    pq.write_table(pa.table({"text": [label.text for label in labels]}), folder / "passages.parquet")
    facts = {label.fact["id"]: label.fact for label in labels}
    (folder / "facts.json").write_text(json.dumps(list(facts.values())))
    values = settings.model_dump()
    values["store"] = str(folder / "store")
    values["corpus"] |= {"path": str(folder / "passages.parquet"), "text_column": "text", "shards": []}
    values["items"]["path"] = str(folder / "facts.json")
    values["count"]["candidates"] = len(labels)
    return Settings.model_validate(values)
