"""The report's folder, and the names that the report needs in it."""

from exposure.own_files import OwnFiles
from exposure.store.tables import Store

_TABLES = """
    strata trends relations ranking predictors buckets given_count_accuracy comparisons checkpoints learning recency
    variants retrieval nanoknow distractors calibration relation_calibration recalibration errors gaps corpora groups
    filters languages across_languages language_strata newest_or_most_frequent dated_objects zeros stratum_doubt
    given_counts aliases alias_accuracy alias_trends dominant_aliases
"""
_LISTS = "add_data lost_items objects_by_crawl support_by_corpus support_by_language"
_FIGURES = """
    strata learning recency given_counts ranking retrieval reliability risk_coverage predictors conditions distractors
    objects_over_time
"""

FILES = [
    *("summary.json", "index.html", "method.tex"),
    *(f"tables/{name}.csv" for name in f"{_TABLES} {_LISTS}".split()),
    *(f"tables/{name}.tex" for name in _TABLES.split()),
    *(f"figures/{name}.{kind}" for name in _FIGURES.split() for kind in ("pdf", "svg", "csv")),
]


def report_folder(store: Store) -> OwnFiles:
    return OwnFiles(store.path("report"))
