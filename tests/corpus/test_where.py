import datetime

import pytest
from helpers import corpus_at, write_rows

from exposure.corpus.reader import read_split, split_shards
from exposure.corpus.shards import list_shards
from exposure.errors import ExposureError

ROWS = [
    {"text": "a", "score": None, "dump": "CC-2019", "day": datetime.date(2019, 5, 1), "meta": {"lang": "en"}},
    {"text": "b", "score": 10, "dump": "CC-2024", "day": datetime.date(2024, 5, 1), "meta": {"lang": "de"}},
    {"text": "", "score": 4, "dump": "cc-2024", "day": datetime.date(2020, 1, 1), "meta": {"lang": "de"}},
    {"text": "d", "score": 3, "dump": "it's", "day": None, "meta": None},
]


@pytest.fixture(params=["parquet", "jsonl"])
def file(request, tmp_path):
    return write_rows(tmp_path / f"s.{request.param}", ROWS)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("score >= 4", [1, 2]),
        ("score >= '4'", [1, 2]),
        ("score != 4", [1, 3]),
        ("score is null or dump = 'it''s'", [0, 3]),
        ('dump == "CC-2024"', [1]),
        ("dump LIKE 'CC-%' AND `score` IN (3, 10)", [1]),
        ("day >= '2020-01-01'", [1, 2]),
        ("meta ->> 'lang' = 'en'", [0]),
        ("length(text) > 0 and score < 5", [3]),
    ],
)
def test_rows_that_are_filtered_out_keep_their_places(file, condition, rows):
    (split,) = split_shards(list_shards(corpus_at(file, where=condition)), 1)
    (documents,) = read_split(split)
    assert documents.texts.to_pylist() == [row["text"] if number in rows else "" for number, row in enumerate(ROWS)]
    assert documents.doc_ids() == ["s_0", "s_1", "s_2", "s_3"]
    assert (documents.filtered_out, documents.count_without_text()) == (4 - len(rows), 2 in rows)


def test_the_condition_is_part_of_a_shards_identity(file):
    conditions = None, "score > 3", "score > 4"
    assert len({list_shards(corpus_at(file, where=each))[0].fingerprint for each in conditions}) == 3


@pytest.mark.parametrize(
    ("condition", "problem"),
    [
        ("int_score > 3", "no column 'int_score'; its columns are text"),
        ("dump = CC", "quotation marks"),
        ("score >", "not a condition in SQL"),
        ('"score" > 3', "names no column"),
        ("meta.lang = 'en'", "meta ->> 'lang'"),
    ],
)
def test_a_wrong_condition_fails_when_the_corpus_is_listed(file, condition, problem):
    with pytest.raises(ExposureError, match=problem):
        list_shards(corpus_at(file, where=condition))
