"""Sums up one model's scores: overall, by stratum, by relation and by the way of asking."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

import numpy as np
import pandas as pd

from exposure.analysis.calibration import CONFIDENCES, calibration, curves
from exposure.analysis.dose import half_recall, predictors
from exposure.analysis.nanoknow import nanoknow_tables
from exposure.analysis.recalibration import recalibration
from exposure.analysis.resampling import Bootstrap
from exposure.analysis.strata import UNKNOWN, Strata
from exposure.analysis.summary_types import Accuracy, Figures, ModelFigures, VariantAccuracy
from exposure.quiz.conditions import condition_names
from exposure.quiz.marking import ERROR_KINDS
from exposure.quiz.questions import GIVEN, TEMPLATE
from exposure.settings import Condition, Kind, Protocol

VARIANT = ["kind", "condition", "protocol"]
_ORDERS = (get_args(Kind), condition_names(get_args(Condition), range(1, 5)), get_args(Protocol))


def variants_of(answers: pd.DataFrame) -> list[tuple[str, str, str]]:
    """Lists the ways in which a model was asked, each as a kind, a condition and a protocol.

    The plainest comes first, and the model's main figures are computed for that one.
    """
    found = answers[VARIANT].drop_duplicates().itertuples(index=False, name=None)
    return sorted(found, key=lambda own: [(*order, name).index(name) for name, order in zip(own, _ORDERS, strict=True)])


def with_one_plain_kind(answers: pd.DataFrame) -> pd.DataFrame:
    """Renames the kind `given` to `template`, since an item's own question only takes its template's place."""
    return answers.assign(kind=answers["kind"].replace(GIVEN, TEMPLATE))


def rows_of(answers: pd.DataFrame, variant: Sequence[str]) -> np.ndarray:
    return np.logical_and.reduce(
        [(answers[name] == value).to_numpy() for name, value in zip(VARIANT, variant, strict=True)]
    )


def summarise_model(answers: pd.DataFrame, strata: Strata, min_n: int) -> ModelFigures:
    """`answers` are rows of `scores`, each with its item's subject, relation, measures and stratum."""
    variants = variants_of(answers)
    unscored = answers["reason"].dropna().value_counts().to_dict()
    answers = answers[answers["em"].notna()]
    everything = Bootstrap.over(answers["subject"], min_n)
    is_main = rows_of(answers, variants[0])
    main, boot = answers[is_main], everything.where(is_main)
    names = [*strata.names, *[UNKNOWN] * bool((answers["stratum"] == UNKNOWN).any())]
    right, support = _column(main, "em"), _column(main, "support")
    confidences = {name: _column(main, column) for name, column in CONFIDENCES.items() if main[column].notna().any()}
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
                "half_recall": half_recall(own, _column(rows, "support"), _column(rows, "em")),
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
    }


def _variant(boot: Bootstrap, answers: pd.DataFrame, variant: Sequence[str], strata: Sequence[str]) -> VariantAccuracy:
    chosen = rows_of(answers, variant)
    boot, answers = boot.where(chosen), answers[chosen]
    by_run = answers.groupby("run")["em"].mean()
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
        "correct": round(answers["em"].sum()),
        "accuracy": boot.rate(_column(answers, "em")),
        "judge": boot.rate(_column(answers, "judge")),
        "coverage": boot.rate(1 - _column(answers, "abstained")),
    }


def _figures(boot: Bootstrap, answers: pd.DataFrame, confidences: Iterable[str]) -> Figures:
    right = _column(answers, "em")
    wrong = answers["error_kind"][right == 0]
    return {
        **_accuracy(boot, answers),
        "em_verbatim": boot.rate(_column(answers, "em_verbatim")),
        "em_strict": boot.rate(_column(answers, "em_strict")),
        "f1": boot.mean(_column(answers, "f1")),
        "answer_probability": boot.mean(_column(answers, "answer_probability")),
        "sequence_probability": boot.mean(_column(answers, "sequence_probability")),
        "errors": {kind: boot.where(right == 0).rate((wrong == kind).to_numpy(float)) for kind in ERROR_KINDS},
        "confidence": {name: calibration(boot, _column(answers, CONFIDENCES[name]), right) for name in confidences},
    }


def _column(answers: pd.DataFrame, name: str) -> np.ndarray:
    return answers[name].to_numpy(float)
