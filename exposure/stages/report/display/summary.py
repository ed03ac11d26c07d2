"""The type of summary.json, from which the page, its tables and the terminal's output are all made."""

from typing import Any, NotRequired, TypedDict

from exposure.estimates import Estimate
from exposure.stages.answer.breakage import ModelWarning
from exposure.stages.report.statistics.changing_facts import ModelChoices
from exposure.stages.report.statistics.corpora import CorpusPart
from exposure.stages.report.statistics.crawls import Crawl, FactOverTime
from exposure.stages.report.statistics.languages import RecallAcross
from exposure.stages.report.statistics.learning import Learning, Recency
from exposure.stages.report.statistics.summary_types import (
    AliasCheck,
    CountAgreement,
    GivenCountRecall,
    ModelFigures,
    StratumChange,
)
from exposure.stages.verify.groups import GroupsSummary


class TrainingSummary(TypedDict):
    """Where a model stands in its training run."""

    is_ordered: bool
    run: str | None
    reads: float
    step: int | None
    tokens: int | None
    learning: Learning | None
    """None if the report has no earlier checkpoint of the same run."""
    recency: Recency | None


class ModelSummary(ModelFigures):
    model: str
    engine: str
    revision: str | None
    shards: int | None
    """The number of shards of the model's own. None if it is reported on those of `verify`."""
    settings: dict[str, Any] | None
    shortened: int
    given_counts: list[GivenCountRecall]
    training: TrainingSummary | None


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
    given: str | None
    """The name of the items' own count that stands for support, where no corpus was counted."""
    shards: int
    shards_in_corpus: int
    documents: int
    bytes: int
    skipped_files: int
    skipped_bytes: int
    crop: int | None
    """The characters of each document that were counted, or None for all."""
    documents_cropped: int
    bytes_cropped: int
    window: int | None
    candidates: int | None
    verifiers: list[str]
    verifier_revisions: dict[str, str]


class ItemsSummary(TypedDict):
    source: str
    n: int
    with_common_names: int
    found_again: NotRequired[Estimate]


class StratumAliases(TypedDict):
    stratum: str
    facts: int
    without_aliases: int
    without_subject_aliases: int
    without_object_aliases: int


class DominantAlias(TypedDict):
    item_id: str
    subject: str
    relation: str
    object: str
    role: str
    alias: str
    added_so: int
    lexical_so: int


class AliasSummary(TypedDict):
    strata: list[StratumAliases]
    """The last row is for all strata together."""
    checks: dict[str, list[AliasCheck]]
    """By model."""
    warnings: list[str]
    dominated: int
    """The number of facts whose count one alias dominates. `dominant` has the aliases that add most."""
    dominant: list[DominantAlias]
    not_recorded: int
    """The number of facts for which it is not known what their aliases add."""


class DatedObjectSupport(TypedDict):
    subject: str
    relation: str
    object: str
    valid_from: str
    lexical_so: int | None
    support: float | None
    support_low: float | None
    support_high: float | None
    first_found_in: str | None
    last_found_in: str | None
    """The first and the last crawl in which a statement was found."""


class ChangingFacts(TypedDict):
    facts: int
    left_out: dict[str, int]
    models: dict[str, ModelChoices]
    objects: list[DatedObjectSupport]
    """Like `over_time`, it covers only the facts with most support."""
    group_by: str | None
    """The entry of `corpus.group_by` that gives the crawl dates."""
    undated_documents: int
    crawls: list[Crawl]
    over_time: list[FactOverTime]


class LanguagePart(TypedDict):
    language: str
    name: str
    documents: int
    items: int
    without_a_name: int
    support_unknown: int
    none_found: int
    with_support: int


class LanguagesSummary(TypedDict):
    languages: list[LanguagePart]
    """The study's own language comes first."""
    across: list[RecallAcross]
    limits: list[str]
    warnings: list[str]
    """They say that a corpus or the items are not in the language that they were counted in."""


class Finding(TypedDict):
    about: str
    sentences: list[str]


class Summary(TypedDict):
    version: str
    min_n: int
    strata: list[int]
    """The lower bounds of this report's strata."""
    judge: str
    warnings: list[ModelWarning]
    models: list[ModelSummary]
    comparisons: list[Comparison]
    traces: list[TraceTotals]
    corpus: CorpusSummary | None
    items: ItemsSummary
    aliases: AliasSummary | None
    given_counts: list[CountAgreement]
    corpora: NotRequired[dict[str, list[CorpusPart]]]
    """For each model, the parts of the mixture that it read."""
    groups: NotRequired[list[GroupsSummary]]
    changing_facts: NotRequired[ChangingFacts | None]
    languages: NotRequired[LanguagesSummary]
    dropped: dict[str, dict[str, int]]
    provenance: dict[str, Any]
    findings: list[Finding]
    notes: list[str]
    method: str
