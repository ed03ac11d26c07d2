"""The report's folder, and the names that the report needs in it."""

from codecs import BOM_UTF8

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

# Each name that a report may take, with bytes that its file always holds.
FILES = {
    "summary.json": b'"provenance": {',
    "index.html": b"<title>Recall by exposure</title>",
    "method.tex": b"Exposure",
    **{f"tables/{name}.csv": BOM_UTF8 for name in f"{_TABLES} {_LISTS}".split()},
    **{f"tables/{name}.tex": b"Ranges are 95 percent intervals" for name in _TABLES.split()},
    **{f"figures/{name}.{kind}": b"Matplotlib" for name in _FIGURES.split() for kind in ("pdf", "svg")},
    **{f"figures/{name}.csv": BOM_UTF8 for name in _FIGURES.split()},
}


def report_folder(store: Store) -> OwnFiles:
    return OwnFiles(store.path("report"), _unlisted)


def _unlisted(folder: OwnFiles) -> list[str]:
    """Recognises a report that has no list of its files, by its summary and then by each file's name and content."""
    if not all(part in (folder.read("summary.json") or b"") for part in (b'"min_n": ', FILES["summary.json"])):
        return []
    return [name for name, sign in FILES.items() if sign in (folder.read(name) or b"")]
