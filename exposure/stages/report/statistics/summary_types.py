"""Types for the parts of summary.json that describe one model, or the change between two.

docs/analysis.md defines the figures. The summary as a whole is in `exposure/stages/report/display/summary.py`.
"""

from typing import TypedDict

from exposure.estimates import Estimate


class Baselines(TypedDict):
    """The accuracy that needs no knowledge of the subject, on the same answers as the accuracy beside it."""

    chance: Estimate
    commonest_answer: Estimate


class Accuracy(Baselines):
    n: int
    correct: int
    accuracy: Estimate
    em: Estimate
    judge: Estimate
    coverage: Estimate


class Figures(Accuracy):
    """Every figure for one group of answers."""

    em_verbatim: Estimate
    em_strict: Estimate
    f1: Estimate
    answer_probability: Estimate
    sequence_probability: Estimate
    span_probability: Estimate
    errors: dict[str, Estimate]
    """By kind of error, as shares of the wrong answers."""
    confidence: dict[str, dict[str, Estimate]]
    """By the name of the confidence, and then by the measure of its calibration."""


class StratumAccuracy(Accuracy):
    stratum: str


class StratumFigures(Figures):
    stratum: str


class HalfRecall(TypedDict):
    """The support at which half of the answers are right. Where there is none, `reason` says why."""

    exposure: Estimate
    range: list[float] | None
    """The least and the most support that was observed."""
    reason: str | None


class RelationFigures(Figures):
    relation: str
    half_recall: HalfRecall


class Runs(TypedDict):
    n: int
    mean: float | None
    variance: float | None


class VariantAccuracy(Accuracy):
    """The accuracy for one way of asking."""

    kind: str
    condition: str
    protocol: str
    runs: Runs
    strata: list[StratumAccuracy]


class ReliabilityPoint(TypedDict):
    bin: int
    confidence: float
    accuracy: Estimate


class RiskPoint(TypedDict):
    threshold: float
    coverage: float
    risk: Estimate


class Curves(TypedDict):
    reliability: list[ReliabilityPoint]
    risk_coverage: list[RiskPoint]


class Spearman(TypedDict):
    spearman: Estimate
    spearman_by_bins: dict[str, float | None]


class Predictor(Spearman):
    """How well one measure of exposure predicts recall."""

    measure: str
    auroc: Estimate
    log_odds_per_doubling: Estimate


class NanoknowCell(Baselines):
    count: int
    em: Estimate
    judge: Estimate


class SplitCell(NanoknowCell):
    condition: str
    split: str


class BucketCell(NanoknowCell):
    condition: str
    bucket: str


class DistractorCell(NanoknowCell):
    distractors: int
    position: str


class NanoknowTables(TypedDict):
    splits: list[SplitCell]
    buckets: list[BucketCell]
    distractors: list[DistractorCell]


class Trend(TypedDict):
    """The change in accuracy when exposure doubles, as a share of the answers."""

    pooled: Estimate
    within_relations: Estimate
    relations: int
    drawn: dict[str, Estimate] | None
    """Both trends with each item's support drawn from its interval. None if no item has an interval of any width."""


class Zero(Baselines):
    """The items that have support 0 for one reason."""

    finding: str
    items: int
    accuracy: Estimate


class StratumDoubt(TypedDict):
    """How many of a stratum's items have an interval of support that reaches into another stratum."""

    stratum: str
    items: int
    could_be_lower: int
    could_be_higher: int
    could_move: int
    without_interval: int


class Doubt(TypedDict):
    zeros: list[Zero]
    strata: list[StratumDoubt]
    """The last row is for all items of known support."""
    error_rates: dict[str, int]
    """The number of items, by the source of the verifier's error rates. With `none`, only sampling is covered."""


class StratumRanking(Baselines):
    stratum: str
    n: int
    accuracy: Estimate
    rank: Estimate
    rank_by_chance: Estimate
    reciprocal_rank: Estimate
    right_probability: Estimate
    confidence: dict[str, Estimate]
    """The calibration of the chosen option's probability."""


class StratumRetrieval(Baselines):
    """The same questions, asked closed-book and with the passages of the user's retriever."""

    stratum: str
    n: int
    closed_book: Estimate
    retrieved: Estimate
    difference: Estimate
    answer_in_passages: Estimate
    """The share of these questions for which a retrieved passage holds an accepted answer."""


class Gap(TypedDict):
    """The replies that lack something for one reason."""

    lacks: str
    """`answer`, `span`, `span_probability` or `stated_confidence`."""
    reason: str | None
    count: int
    of: int
    strata: dict[str, int]


class StratumByGivenCount(Baselines):
    stratum: str
    n: int
    accuracy: Estimate


class GivenCountRecall(TypedDict):
    """A model's recall by a count that came with the items."""

    given_count: str
    strata: list[StratumByGivenCount]
    trend: Trend


class CountAgreement(TypedDict):
    """A count that came with the items, beside one of our measures."""

    given_count: str
    measure: str
    items: int
    spearman: Estimate
    median_ratio: float | None
    """Ours divided by theirs, where neither is 0."""
    only_given: int
    only_ours: int


class ModelFigures(TypedDict):
    """One model's figures. Most are for its plainest questions, which `asked` names.

    `variants`, `nanoknow`, `unscored`, `ranking`, `retrieval` and `gaps` also draw on the other ways of asking.
    """

    asked: dict[str, str]
    overall: StratumFigures
    strata: list[StratumFigures]
    relations: list[RelationFigures]
    variants: list[VariantAccuracy]
    curves: dict[str, Curves]
    predictors: list[Predictor]
    half_recall: HalfRecall
    recalibration: dict[str, dict[str, Estimate] | None]
    nanoknow: NanoknowTables
    unscored: dict[str, int]
    """The number of answers that are left out, by reason."""
    leading_confidence: str | None
    over_baselines: dict[str, Estimate]
    """The accuracy less each baseline, paired by answer."""
    trend: Trend
    doubt: Doubt
    ranking: list[StratumRanking]
    retrieval: list[StratumRetrieval]
    gaps: list[Gap]


class StratumByAliases(TypedDict):
    """The number of answers in a stratum, and the accuracy of those about facts with and without aliases."""

    stratum: str
    n: int
    n_without: int
    with_aliases: Estimate
    without_aliases: Estimate
    baselines_with: Baselines
    baselines_without: Baselines


class AliasCheck(TypedDict):
    """Whether the aliases that some facts have and others lack could explain a model's trend."""

    names: str
    """Whose aliases split the facts: those of `either` name, of the `object` or of the `subject`."""
    strata: list[StratumByAliases]
    trend: dict[str, Estimate]
    """The log odds per doubling of support, for `all` facts, those `with_aliases` and those `without_aliases`."""
    ends: list[str]
    """The lowest and the highest stratum with enough answers. It is empty if there are no two."""
    gap: Estimate
    """The share of answers with aliases in the highest of those, less that in the lowest."""
    could_explain: bool


class CountedRate(Estimate):
    count: int


class StratumChange(TypedDict):
    """How the answers of one stratum changed from an earlier model to a later one."""

    stratum: str
    n: int
    gained: CountedRate
    lost: CountedRate
    changed: CountedRate
    difference: Estimate
