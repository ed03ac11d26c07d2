"""The type of summary.json, from which the page, its tables and the terminal's output are all made."""

from typing import Any, NotRequired, TypedDict

from exposure.analysis.intervals import Estimate
from exposure.analysis.summary_types import ModelFigures, StratumChange


class ModelSummary(ModelFigures):
    model: str
    engine: str
    revision: str | None
    shards: int | None
    """The number of shards of the model's own. None if it is reported on those of `verify`."""
    settings: dict[str, Any] | None
    shortened: int


class Comparison(TypedDict):
    before: str
    after: str
    strata: list[StratumChange]
    """The last row is for all strata together."""
    editing: dict[str, Estimate] | None


class TraceTotals(TypedDict):
    model: str
    traced: int
    stated: int
    co_mentioned: int


class CorpusSummary(TypedDict):
    role: str
    source: str
    shards: int
    shards_in_corpus: int
    documents: int
    bytes: int
    skipped_files: int
    skipped_bytes: int
    window: int | None
    candidates: int
    verifiers: list[str]
    verifier_revisions: dict[str, str]


class ItemsSummary(TypedDict):
    source: str
    n: int
    with_common_names: int
    found_again: NotRequired[Estimate]


class Finding(TypedDict):
    about: str
    sentences: list[str]


class ModelWarning(TypedDict):
    """Says that a model's answers look broken."""

    model: str
    symptom: str
    """`empty`, `identical` or `repeating`."""
    message: str
    advice: str


class Summary(TypedDict):
    version: str
    min_n: int
    judge: str
    warnings: list[ModelWarning]
    models: list[ModelSummary]
    comparisons: list[Comparison]
    traces: list[TraceTotals]
    corpus: CorpusSummary | None
    items: ItemsSummary
    dropped: dict[str, dict[str, int]]
    provenance: dict[str, Any]
    findings: list[Finding]
    notes: list[str]
