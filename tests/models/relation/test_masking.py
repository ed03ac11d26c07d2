import random

import pytest

from exposure.errors import ExposureError
from exposure.models.relation.masking import MARK, OBJECT, OBJECT_AGAIN, SUBJECT, SUBJECT_AGAIN, masked
from exposure.models.relation.query import Query

READABLE = str.maketrans({SUBJECT: "X", OBJECT: "Y", SUBJECT_AGAIN: "x", OBJECT_AGAIN: "y"})


def read(passage, subject="Ada Quill", object_="Leeds"):
    spans = [(passage.index(name), passage.index(name) + len(name)) for name in (subject, object_)]
    return masked(Query(passage, *spans, ())).translate(READABLE)


@pytest.mark.parametrize(
    "passage",
    [
        "**Ada Quill** was born in *Leeds*.",
        "__Ada Quill__ was born in `Leeds`.",
        '[Ada Quill](https://example.org/a_(poet)) was born in [Leeds](/places/4 "A city").',
        "[[Ada Quill]] was born in [[A city|Leeds]].",
        "> Ada Quill was born in Leeds.",
        '<p class="lead"><b>Ada Quill</b> was&nbsp;born in <a href="/places/4">Leeds</a>.</p>',
        "Ada Quill[1] was born[citation needed] in Leeds.[2][3, 4]",
        "Ada Quill<sup>[a]</sup> was born[^7] in Leeds.²",
        "Ada Quill was\nborn in\nLeeds.",
        "Ada Quill was born in\r\nLeeds.",
        "Ada Quill was\xa0born  in\tLeeds.",
    ],
)
def test_markup_and_wrapping_give_the_plain_sentence(passage):
    assert read(passage) == "X was born in Y."


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        ("Ada Quill\nBorn: Leeds", "X | Born: Y"),
        ("## Ada Quill\nborn in Leeds", "X | born in Y"),
        ("<tr><td>Ada Quill</td><td>Leeds</td></tr>", "X | Y"),
        ("Guests:\n* Ada Quill\n* Leeds", "Guests: - X | - Y"),
        ("Ada Quill is a poet.\nLeeds is a city.", "X is a poet. Y is a city."),
        ("Ada Quill spent her last years in rainy\nLeeds.", "X spent her last years in rainy Y."),
        ("Ada Quill’s “Leeds”", 'X\'s "Y"'),
        ("If a < b, Ada Quill moves to Leeds > York.", "If a < b, X moves to Y > York."),
    ],
)
def test_layout_is_kept_as_a_bar(passage, expected):
    assert read(passage) == expected


def test_other_mentions_are_hidden_too():
    passage = (
        "Ada Quill left Leeds. Quill's brother, Tom Quill, stayed in Leeds, near Leedsbury, to wait for Ada Quill."
    )
    assert read(passage) == "X left Y. x's brother, Tom Quill, stayed in y, near Leedsbury, to wait for x."


def test_a_shared_surname_is_given_to_neither():
    assert read("Ada Quill met Tom Quill. Quill left.", object_="Tom Quill") == "X met Y. Quill left."


def test_names_are_hidden_in_text_without_spaces():
    assert read("作家左瓦斯出生于乌尔梅。左瓦斯很有名。", "左瓦斯", "乌尔梅") == "作家X出生于Y。x很有名。"


def test_a_name_inside_markup_is_not_lost():
    assert read('Ada Quill <a href="/Leeds">lives</a>') == 'X <a href="/Y">lives'


@pytest.mark.parametrize(
    ("subject", "object_"), [((0, 3), (2, 5)), ((0, 0), (2, 5)), ((0, 3), (4, 99)), ((-1, 2), (4, 5))]
)
def test_bad_spans_are_refused(subject, object_):
    with pytest.raises(ExposureError, match="separate, non-empty parts"):
        masked(Query("Ada in Leeds", subject, object_, ()))


def test_each_given_name_survives_any_text_exactly_once():
    chance = random.Random(0)
    pieces = [
        *"<>[]()*_|#&;\n \"'a",
        "<b>",
        "<sup>",
        "</sup>",
        "](",
        "[[",
        "]]",
        "&#xe010;",
        "Ada Quill",
        "\\1",
        SUBJECT,
    ]
    for _ in range(1000):
        passage = "".join(chance.choices(pieces, k=chance.randint(5, 25)))
        a, b, c, d = sorted(chance.sample(range(len(passage) + 1), 4))
        marks = MARK.findall(masked(Query(passage, (c, d), (a, b), ())))
        assert [mark for mark in marks if mark in (SUBJECT, OBJECT)] == [OBJECT, SUBJECT], repr(passage)
