"""Types for the parts of summary.json that describe one model, or the change between two.

docs/analysis.md defines the figures. The summary as a whole is in `exposure/report/summary.py`.
"""

from typing import TypedDict

from exposure.analysis.intervals import Estimate


class Accuracy(TypedDict):
    n: int
    correct: int
    accuracy: Estimate
    judge: Estimate
    coverage: Estimate


class Figures(Accuracy):
    """Every figure for one group of answers."""

    em_verbatim: Estimate
    em_strict: Estimate
    f1: Estimate
    answer_probability: Estimate
    sequence_probability: Estimate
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


class NanoknowCell(TypedDict):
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


class ModelFigures(TypedDict):
    """One model's figures. All but `variants` and `nanoknow` are for its plainest questions, which `asked` names."""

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


class StratumByAliases(TypedDict):
    """The number of answers in a stratum, and the accuracy of those about facts with and without aliases."""

    stratum: str
    n: int
    n_without: int
    with_aliases: Estimate
    without_aliases: Estimate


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
