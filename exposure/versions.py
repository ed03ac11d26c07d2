"""The version of the code behind each table, so that results of older code are never taken for current ones.

Raise a number with any change that alters that table for the same input and settings. `tests/golden/` fails when a
table changes and its number did not.
"""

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
    "report": 6,
}
