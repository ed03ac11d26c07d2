"""The version of the code behind each table, so that results of older code are never taken for current ones.

Raise a number with any change that alters that table for the same input and settings. `tests/golden/` fails when a
table changes and its number did not.
"""

from collections.abc import Mapping

CODE_VERSIONS = {
    "mentions": 3,
    "facts": 1,
    "items": 2,
    "counts": 3,
    "candidates": 3,
    "verdicts": 2,
    "support": 3,
    "questions": 2,
    "answers": 1,
    "scores": 3,
    "exposures": 1,
    "report": 5,
}

# The numbers that version 0.1.0 stands for. They never change.
FIRST_VERSIONS = dict.fromkeys(CODE_VERSIONS, 1) | {"mentions": 2, "verdicts": 2}


def raised_versions(*tables: str, versions: Mapping[str, int] = CODE_VERSIONS) -> list[tuple[str, int]]:
    """What these versions add to an identity. A first version adds nothing, so that work stored by 0.1.0 fits."""
    return [(table, versions[table]) for table in tables if versions[table] != FIRST_VERSIONS[table]]
