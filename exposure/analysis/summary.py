"""Scores, summed up by model and stratum."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from exposure.analysis.intervals import mean, rate
from exposure.analysis.strata import UNKNOWN, Strata

Score = Mapping[str, Any]


def summarise_models(
    scores: Iterable[Score], support: Mapping[str, float | None], strata: Strata, min_n: int
) -> list[dict[str, Any]]:
    by_model: dict[str, list[Score]] = defaultdict(list)
    for score in scores:
        by_model[score["model"]].append(score)
    models = []
    for model, rows in sorted(by_model.items()):
        by_stratum: dict[str, list[Score]] = {name: [] for name in strata.names}
        for row in rows:
            by_stratum.setdefault(strata.of(support.get(row["item_id"])), []).append(row)
        names = [*strata.names, *([UNKNOWN] if UNKNOWN in by_stratum else [])]
        models.append(
            {
                "model": model,
                "overall": {"stratum": "all"} | _figures(rows, min_n),
                "strata": [{"stratum": name} | _figures(by_stratum[name], min_n) for name in names],
                "unscored": dict(Counter(row["reason"] for row in rows if row["em"] is None)),
            }
        )
    return models


def _figures(rows: Sequence[Score], min_n: int) -> dict[str, Any]:
    def known(column: str) -> list[float]:
        return [row[column] for row in rows if row[column] is not None]

    return {
        "n": len(known("em")),
        "correct": round(sum(known("em"))),
        "accuracy": rate(known("em"), min_n),
        **{column: rate(known(column), min_n) for column in ("em_verbatim", "em_strict")},
        **{column: mean(known(column), min_n) for column in ("f1", "answer_probability", "sequence_probability")},
    }
