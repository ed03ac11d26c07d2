from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pyarrow as pa
import pytest

from exposure import rows
from exposure.store.schemas import SCHEMAS

ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def arrow_type(hint):
    if get_origin(hint) is UnionType:
        (hint,) = set(get_args(hint)) - {NoneType}
    return pa.list_(arrow_type(*get_args(hint))) if get_origin(hint) is list else ARROW_TYPES[hint]


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ("items", rows.FactItemRow),
        ("questions", rows.QuestionRow),
        ("answers", rows.AnswerRow),
        ("scores", rows.ScoreRow),
        ("candidates", rows.PassageRow),
        ("evidence", rows.EvidenceRow),
        ("support", rows.SupportRow),
    ],
)
def test_a_row_type_has_the_columns_of_its_table(table, row):
    """`other_passages` is read only by `verify`, which puts the best of them in place of the passage."""
    declared = {name: arrow_type(hint) for name, hint in get_type_hints(row).items()}
    assert declared == {field.name: field.type for field in SCHEMAS[table] if field.name != "other_passages"}


def test_both_sorts_of_item_have_the_same_columns():
    assert get_type_hints(rows.QuestionItemRow).keys() == get_type_hints(rows.FactItemRow).keys()
