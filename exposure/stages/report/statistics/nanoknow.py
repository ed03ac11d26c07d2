"""Computes NanoKnow's tables: accuracy for supported and unsupported items, by frequency, and with distractors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from exposure.stages.report.statistics.baselines import baselines
from exposure.stages.report.statistics.resampling import Bootstrap
from exposure.stages.report.statistics.summary_types import NanoknowCell, NanoknowTables

BUCKETS = {"1–5": (1, 5), "6–20": (6, 20), "21–50": (21, 50), "51+": (51, np.inf)}


def nanoknow_tables(boot: Bootstrap, answers: pd.DataFrame, variants: Sequence[Sequence[str]]) -> NanoknowTables:
    """`variants` must differ only in their condition. An item of unknown support is in neither split."""
    documents = np.floor(answers["support"].to_numpy(float) + 0.5)
    em, judge = answers["em"].to_numpy(float), answers["judge"].to_numpy(float)

    def cell(rows: np.ndarray) -> NanoknowCell:
        own = boot.where(rows)
        return {
            "count": int(rows.sum()),
            "em": own.rate(em[rows]),
            "judge": own.rate(judge[rows]),
            **baselines(boot, answers, rows),
        }

    tables: NanoknowTables = {"splits": [], "buckets": [], "distractors": []}
    for kind, condition, protocol in variants:
        asked = (
            (answers["kind"] == kind) & (answers["condition"] == condition) & (answers["protocol"] == protocol)
        ).to_numpy()
        if condition.startswith("distractors_"):
            _, number, position = condition.split("_")
            tables["distractors"].append({"distractors": int(number), "position": position, **cell(asked)})
            continue
        for split, rows in (("supported", documents > 0), ("unsupported", documents == 0)):
            tables["splits"].append({"condition": condition, "split": split, **cell(asked & rows)})
        for bucket, (low, high) in BUCKETS.items():
            rows = asked & (documents >= low) & (documents <= high)
            tables["buckets"].append({"condition": condition, "bucket": bucket, **cell(rows)})
    return tables
