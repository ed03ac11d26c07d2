"""Picks rows and columns from a model's answers. A variant is one way of asking: a kind, a condition and a protocol."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
import pandas as pd

from exposure.items.questions import GIVEN, TEMPLATE
from exposure.settings import Condition, Kind, Protocol
from exposure.stages.ask.conditions import condition_names

RANKING = "ranking"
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


def numbers(answers: pd.DataFrame, column: str) -> np.ndarray:
    """A column that the frame lacks is unknown throughout, so frames made for an earlier release still work."""
    return answers[column].to_numpy(float, na_value=np.nan) if column in answers else np.full(len(answers), np.nan)
