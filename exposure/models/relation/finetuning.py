"""Fine-tunes a relation model on a user's labels, and measures it before and after on subjects that were held out."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support

from exposure.errors import ExposureError
from exposure.models.relation.folder import Calibration, ModelFolder
from exposure.models.relation.query import Example, Query
from exposure.models.relation.runtime import Int8Backend, load_relation_model

_BINS = 10

if TYPE_CHECKING:
    from exposure.models.relation.trainer import OnStep

FEWEST_ROWS, FEWEST_OF_A_CLASS = 50, 10
_HELD_OUT_SHARE = 0.2
# A calibration that is fitted to fewer rows is mostly noise, so the starting model's is kept.
_ROWS_TO_CALIBRATE = 60
# Every weight of the model that sees the names is trained, and only low-rank updates of the masked one.
_LEARNING_RATES = {True: 3e-5, False: 3e-4}


class Figures(NamedTuple):
    n: int
    precision: float
    recall: float
    f1: float
    accuracy: float
    ece: float
    """The expected calibration error, over ten equal ranges of the score."""

    @classmethod
    def of(cls, scores: Sequence[float], stated: Sequence[bool]) -> Self:
        score, truth = np.array(scores), np.array(stated)
        said = score >= 0.5
        precision, recall, f1, _ = precision_recall_fscore_support(truth, said, average="binary", zero_division=np.nan)
        excess = np.bincount(np.minimum(score * _BINS, _BINS - 1).astype(int), weights=score - truth)
        return cls(len(score), precision, recall, f1, float((said == truth).mean()), np.abs(excess).sum() / len(score))

    def __str__(self) -> str:
        return (
            f"n {self.n:,}, precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f}, "
            f"accuracy {self.accuracy:.3f}, ECE {self.ece:.3f}"
        )


def fit_calibration(log_odds: Sequence[float], stated: Sequence[bool]) -> Calibration:
    """Platt scaling, on rows that were not trained on. Scores that rank no better than chance stay as they are."""
    fit = LogisticRegression().fit(np.array(log_odds)[:, None], stated)
    slope, intercept = round(float(fit.coef_[0, 0]), 3), round(float(fit.intercept_[0]), 3)
    return Calibration(slope=slope, intercept=intercept) if slope > 0 else Calibration()


class Labelled(NamedTuple):
    subject: str
    query: Query
    stated: bool


class Outcome(NamedTuple):
    model: ModelFolder
    trained_on: int
    before: Figures
    after: Figures


def fine_tune(
    rows: Sequence[Labelled],
    start: ModelFolder,
    output: Path,
    epochs: int = 3,
    seed: int = 0,
    on_step: "OnStep | None" = None,
) -> Outcome:
    _check(rows)
    if output.resolve() == start.path.resolve():
        raise ExposureError(f"{output} is the model that training starts from; give another folder for the result")
    chance = random.Random(seed)
    held_out, rest = _split(rows, round(_HELD_OUT_SHARE * len(rows)), chance)
    for_calibration: list[Labelled] = []
    if len(held_out) >= _ROWS_TO_CALIBRATE:
        for_calibration, rest = _split(rest, max(len(held_out) // 2, _ROWS_TO_CALIBRATE), chance)
    before = _figures(start, held_out)

    from exposure.models.relation.trainer import train

    examples = [Example(row.query, (row.stated,)) for _ in range(epochs) for row in chance.sample(rest, len(rest))]
    model = train(examples, start, output, _LEARNING_RATES[start.description.design.sees_names], seed, on_step)
    calibration = start.description.calibration
    if for_calibration:
        log_odds = np.concatenate(Int8Backend(model).log_odds([row.query for row in for_calibration]))
        calibration = fit_calibration(log_odds.tolist(), [row.stated for row in for_calibration])
    model = ModelFolder.describe(output, start.description.design, calibration)
    return Outcome(model, len(rest), before, _figures(model, held_out))


def _check(rows: Sequence[Labelled]) -> None:
    stated = sum(row.stated for row in rows)
    if len(rows) < FEWEST_ROWS:
        raise ExposureError(f"training needs at least {FEWEST_ROWS} labelled passages, and there are {len(rows)}")
    if min(stated, len(rows) - stated) < FEWEST_OF_A_CLASS:
        raise ExposureError(
            f"training needs at least {FEWEST_OF_A_CLASS} passages that state their fact and as many that do not; "
            f"there are {stated:,} and {len(rows) - stated:,}"
        )


def _split(rows: Sequence[Labelled], size: int, chance: random.Random) -> tuple[list[Labelled], list[Labelled]]:
    """About `size` rows and the rest. No subject is in both parts, and each part has both classes."""
    by_subject = defaultdict(list)
    for row in rows:
        by_subject[row.subject.casefold()].append(row)
    for _ in range(100):
        taken: list[Labelled] = []
        rest: list[Labelled] = []
        for own in chance.sample(list(by_subject.values()), len(by_subject)):
            (taken if len(taken) < size else rest).extend(own)
        if len(taken) <= len(rest) and all(len({row.stated for row in part}) == 2 for part in (taken, rest)):
            return taken, rest
    raise ExposureError(
        f"the labels have too few subjects ({len(by_subject)}) to hold some out with both classes on each side; "
        "label passages about more subjects"
    )


def _figures(folder: ModelFolder, rows: Sequence[Labelled]) -> Figures:
    scores = load_relation_model(folder.path).scores([row.query for row in rows])
    return Figures.of([each[0] for each in scores], [row.stated for row in rows])
