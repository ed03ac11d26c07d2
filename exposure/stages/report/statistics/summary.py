"""Sums up one model's scores: overall, by stratum, by relation and by the way of asking."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from exposure.language.answers import ERROR_KINDS
from exposure.stages.report.statistics.baselines import baselines, lead_over_baselines
from exposure.stages.report.statistics.calibration import CONFIDENCES, calibration, curves
from exposure.stages.report.statistics.dose import half_recall, predictors
from exposure.stages.report.statistics.doubt import doubt
from exposure.stages.report.statistics.gaps import gaps
from exposure.stages.report.statistics.nanoknow import nanoknow_tables
from exposure.stages.report.statistics.ranking import ranking
from exposure.stages.report.statistics.recalibration import recalibration
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.retrieval import retrieval
from exposure.stages.report.statistics.summary_types import Accuracy, Figures, ModelFigures, VariantAccuracy
from exposure.stages.report.statistics.trend import trend
from exposure.stages.report.statistics.variants import VARIANT, numbers, rows_of, variants_of, with_one_plain_kind
from exposure.strata import Strata

__all__ = ["VARIANT", "rows_of", "summarise_model", "variants_of", "with_one_plain_kind"]


def summarise_model(answers: pd.DataFrame, strata: Strata, min_n: int) -> ModelFigures:
    """`answers` are rows of `scores`, each with its item's subject, relation, measures and stratum."""
    variants = variants_of(answers)
    unscored = answers["reason"].dropna().value_counts().to_dict()
    missing, doubts = gaps(answers, strata), doubt(answers[rows_of(answers, variants[0])], strata, min_n)
    answers = answers[answers["right"].notna()]
    everything = Bootstrap.over(answers["subject"], min_n)
    is_main = rows_of(answers, variants[0])
    main, boot = answers[is_main], everything.where(is_main)
    names = strata.names_for(answers["stratum"].to_numpy())
    right, support = numbers(main, "right"), numbers(main, "support")
    confidences = {
        name: values for name, column in CONFIDENCES.items() if np.isfinite(values := numbers(main, column)).any()
    }
    relations = main["relation"].dropna().value_counts().sort_index().index
    return {
        "asked": dict(zip(VARIANT, variants[0], strict=True)),
        "overall": {"stratum": "all", **_figures(boot, main, confidences)},
        "strata": [
            {"stratum": name, **_figures(*part, confidences)} for name, part in _parts(boot, main, "stratum", names)
        ],
        "relations": [
            {
                "relation": name,
                "half_recall": half_recall(own, numbers(rows, "support"), numbers(rows, "right")),
                **_figures(own, rows, confidences),
            }
            for name, (own, rows) in _parts(boot, main, "relation", relations)
        ],
        "variants": [_variant(everything, answers, variant, names) for variant in variants],
        "curves": {name: curves(boot, values, right) for name, values in confidences.items()},
        "predictors": predictors(boot, main) if len(np.unique(right)) > 1 else [],
        "half_recall": half_recall(boot, support, right),
        "recalibration": {name: recalibration(boot, values, support, right) for name, values in confidences.items()},
        "nanoknow": nanoknow_tables(everything, answers, [each for each in variants if each[::2] == variants[0][::2]]),
        "unscored": unscored,
        "leading_confidence": next(iter(confidences), None),
        "over_baselines": lead_over_baselines(boot, main),
        "trend": trend(main, support, min_n, (numbers(main, "support_low"), numbers(main, "support_high"))),
        "doubt": doubts,
        "ranking": ranking(everything, answers, strata),
        "retrieval": retrieval(everything, answers, strata),
        "gaps": missing,
    }


def _variant(boot: Bootstrap, answers: pd.DataFrame, variant: Sequence[str], strata: Sequence[str]) -> VariantAccuracy:
    chosen = rows_of(answers, variant)
    boot, answers = boot.where(chosen), answers[chosen]
    by_run = answers.groupby("run")["right"].mean()
    kind, condition, protocol = variant
    return {
        "kind": kind,
        "condition": condition,
        "protocol": protocol,
        **_accuracy(boot, answers),
        "runs": {
            "n": len(by_run),
            "mean": float(by_run.mean()) if len(by_run) else None,
            "variance": float(by_run.var()) if len(by_run) > 1 else None,
        },
        "strata": [{"stratum": name, **_accuracy(*part)} for name, part in _parts(boot, answers, "stratum", strata)],
    }


def _parts(
    boot: Bootstrap, answers: pd.DataFrame, column: str, names: Sequence[str]
) -> Iterator[tuple[str, tuple[Bootstrap, pd.DataFrame]]]:
    indices = answers.groupby(column).indices
    for name in names:
        rows = indices.get(name, np.zeros(0, int))
        yield name, (boot.where(rows), answers.iloc[rows])


def _accuracy(boot: Bootstrap, answers: pd.DataFrame) -> Accuracy:
    return {
        "n": len(answers),
        "correct": round(answers["right"].sum()),
        "accuracy": boot.rate(numbers(answers, "right")),
        "em": boot.rate(numbers(answers, "em")),
        "judge": boot.rate(numbers(answers, "judge")),
        "coverage": boot.rate(1 - numbers(answers, "abstained")),
        **baselines(boot, answers),
    }


def _figures(boot: Bootstrap, answers: pd.DataFrame, confidences: Iterable[str]) -> Figures:
    right = numbers(answers, "right")
    wrong = answers["error_kind"][right == 0]
    return {
        **_accuracy(boot, answers),
        "em_verbatim": boot.rate(numbers(answers, "em_verbatim")),
        "em_strict": boot.rate(numbers(answers, "em_strict")),
        "f1": boot.mean(numbers(answers, "f1")),
        "answer_probability": boot.mean(numbers(answers, "answer_probability")),
        "sequence_probability": boot.mean(numbers(answers, "sequence_probability")),
        "span_probability": boot.mean(numbers(answers, "span_probability")),
        "errors": {kind: boot.where(right == 0).rate((wrong == kind).to_numpy(float)) for kind in ERROR_KINDS},
        "confidence": {name: calibration(boot, numbers(answers, CONFIDENCES[name]), right) for name in confidences},
    }
