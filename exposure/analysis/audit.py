"""Estimates precision from a stratified sample that people have marked, and how well those people agree."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple, TypedDict

from exposure.analysis.intervals import Estimate, no_estimate, rate, wilson


class Judged(NamedTuple):
    """A sampled row: the cell that it was drawn from, that cell's size, and each person's mark."""

    cell: Hashable
    population: int
    marks: Mapping[str, bool]


class MarkerAgreement(TypedDict):
    markers: list[str]
    agreement: Estimate
    kappa: float | None


def share_marked_yes(rows: Sequence[Judged], min_n: int) -> Estimate:
    """Estimates the share of yes in the whole population, by weighting each cell by its size.

    A row on which people differ counts as the share of them who said yes.
    The interval is Wilson's, with Kish's effective sample size.
    """
    cells: dict[Hashable, list[Judged]] = defaultdict(list)
    for row in rows:
        if row.marks:
            cells[row.cell].append(row)
    marked = [row for cell in cells.values() for row in cell]
    if len(marked) < min_n:
        return no_estimate(len(marked))
    weights = [row.population / len(cells[row.cell]) for row in marked]
    share = fmean([fmean(row.marks.values()) for row in marked], weights)
    low, high = wilson(share, sum(weights) ** 2 / sum(weight**2 for weight in weights))
    return Estimate(n=len(marked), value=share, low=low, high=high)


def agreement_of_markers(rows: Sequence[Judged], min_n: int) -> list[MarkerAgreement]:
    """Compares each pair of people. Cohen's kappa is undefined, and so None, if the two only ever gave one mark."""
    from sklearn.metrics import cohen_kappa_score

    pairs: list[MarkerAgreement] = []
    for one, other in combinations(sorted({marker for row in rows for marker in row.marks}), 2):
        both = [(row.marks[one], row.marks[other]) for row in rows if {one, other} <= row.marks.keys()]
        has_kappa = len(both) >= min_n and len({mark for pair in both for mark in pair}) > 1
        pairs.append(
            {
                "markers": [one, other],
                "agreement": rate([first == second for first, second in both], min_n),
                "kappa": float(cohen_kappa_score(*zip(*both, strict=True))) if has_kappa else None,
            }
        )
    return pairs
