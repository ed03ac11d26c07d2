"""The version of the code behind each table, so that results of older code are never taken for current ones.

Raise a number with any change that alters that table for the same input and settings. `tests/golden/` fails when a
table changes and its number did not.
"""

CODE_VERSIONS = {
    "mentions": 2,
    "facts": 1,
    "items": 1,
    "counts": 1,
    "candidates": 1,
    "verdicts": 2,
    "support": 1,
    "questions": 1,
    "answers": 1,
    "scores": 1,
    "report": 1,
}
