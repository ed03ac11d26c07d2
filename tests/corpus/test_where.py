import datetime

import pyarrow as pa
import pytest
from helpers import corpus_at, write_lines, write_rows, write_shard

from exposure.corpus import sql
from exposure.corpus.formats.base import Format
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import read_split
from exposure.corpus.shards import split_shards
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
        ("dump == 'CC-2024'", [1]),
        ("\"score\" > 3 AND dump != 'x' -- it's a column", [1, 2]),
        ("score > '3.5'", [1, 2]),
        ("score / 8 >= 0.5 AND 1 / (score - 10) IS NOT NULL", [2]),
        ("score LIKE '1%'", [1]),
        ("day >= '2020' AND score > 0", [1, 2]),
        ("day LIKE '2024-%'", [1]),
        ("year(day) = 2020", [2]),
        ("score > 3 AND meta ->> '$.lang' = 'de' AND day < '2021-01-01'", [2]),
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
        ('dump = "CC-2024"', "no column 'CC-2024'"),
        ("'score' > '3'", "names no column"),
        ("score > 3) OR (true", "bracket"),
        ("score > 3 OR Score > 4", "differ only in case"),
        ("nothing(score)", "does not exist"),
        ("score > random()", "columns of one document"),
        ("dump IN (FROM 'dumps.csv')", "columns of one document"),
        ("meta ->> '$.a[*]' > 3", "only names and positions"),
        ("meta ->> '$.*' > 3", "only names and positions"),
        ("meta ->> '$.a[0:2]' > 3", "only names and positions"),
        ("meta ->> '$.a[#]' > 3", "only names and positions"),
        ("meta.lang = 'en'", "meta ->> 'lang'"),
    ],
)
def test_a_wrong_condition_fails_when_the_corpus_is_listed(file, condition, problem):
    with pytest.raises(ExposureError, match=problem):
        list_shards(corpus_at(file, where=condition))


def kept(path, condition):
    splits = split_shards(list_shards(corpus_at(path, where=condition)), 1)
    return [text for split in splits for each in read_split(split) for text in each.texts.to_pylist() if text]


def lines_with(folder, values):
    rows = [{"text": str(each), "lang": "en", "words": each, "meta": {"words": each}} for each in values]
    return write_lines(folder / "s.jsonl", rows)


@pytest.mark.parametrize("rows_per_batch", [1, 2, 256])
@pytest.mark.parametrize("odd", [80, "", None, float("nan"), "80", 80.5, False])
@pytest.mark.parametrize("condition", ["words >= 500", "lang = 'en' AND \"words\" >= 500", "meta ->> 'words' >= 500"])
def test_no_row_changes_the_type_of_another(tmp_path, monkeypatch, condition, odd, rows_per_batch):
    monkeypatch.setattr(Format, "batch_rows", rows_per_batch)
    assert kept(lines_with(tmp_path, [odd, 90, 1200, 600, 60, 70]), condition) == ["1200", "600"]


@pytest.mark.parametrize(
    ("condition", "odd"),
    [("words >= 500", "n/a"), ("words >= 500", [900]), ("words >= '500'", "90"), ("words IN (90, 60)", "many")],
)
def test_a_value_that_does_not_fit_is_named_with_its_file_and_row(tmp_path, condition, odd):
    with pytest.raises(ExposureError, match=r"s\.jsonl cannot be read from row 300: corpus\.where .* words is "):
        kept(lines_with(tmp_path, [90] * 299 + ["", odd, 1200]), condition)


def test_files_that_disagree_about_a_type_give_the_same_result(tmp_path):
    for number, kind in enumerate([pa.int16(), pa.float32(), pa.string(), pa.decimal128(30, 2)]):
        write_shard(tmp_path / f"{number}.parquet", ["short", "long"], words=pa.array([90, 1200]).cast(kind))
    assert kept(tmp_path, "words * 100 >= 50000") == kept(tmp_path, "words = 1200") == ["long"] * 4


@pytest.mark.parametrize(
    ("values", "condition"),
    [
        (pa.array([0.8, 0.9], pa.float32()), "x >= 0.9"),
        (["3.6", "4"], "x = 4"),
        ([float("nan"), 2.0], "x > 1"),
        ([False, True], "x = 1"),
        (pa.array([2**64 - 2, 2**64 - 1], pa.uint64()), "x % 2 = 1"),
        ([datetime.datetime(2020, 1, 1, hour) for hour in (1, 13)], "x >= '2020-01-01T12:00:00'"),
        ([datetime.datetime(2020, month, 1, tzinfo=datetime.UTC) for month in (1, 7)], "x > '2020-06'"),
        (['{"a": {"b": 9}}', '{"a": {"b": 10}}'], "x -> 'a' ->> 'b' > 9"),
        (pa.array([[("a", 1)], [("a", 2)]], pa.map_(pa.string(), pa.int8())), "x ->> 'a' = 2"),
        ([["science"], ["art", "law"]], "len(x) = 2 AND list_contains(x, 'art')"),
        ([["science"], ["art"]], "x LIKE '%\"art\"%'"),
        (pa.array(["de", "en"]).dictionary_encode(), "x = 'en'"),
    ],
)
def test_each_type_means_what_it_says(tmp_path, values, condition):
    assert kept(write_shard(tmp_path / "s.parquet", ["no", "yes"], x=values), condition) == ["yes"]


def meeting(folder, condition, **columns):
    rows = [dict(zip(columns, each, strict=True)) for each in zip(*columns.values(), strict=True)]
    path = write_lines(folder / "s.jsonl", [{"text": str(number), **row} for number, row in enumerate(rows)])
    return [int(each) for each in kept(path, condition)]


@pytest.mark.parametrize(
    "condition", ["a > b", "w BETWEEN b AND hi", "coalesce(a, '0') >= '500'", "greatest(a, b) = '500'"]
)
def test_numbers_in_text_are_never_put_in_the_wrong_order(tmp_path, condition):
    with pytest.raises(ExposureError, match="text and numbers differ in order"):
        meeting(tmp_path, condition, a=["90"], b=["500"], w=["1200"], hi=["2000"])


@pytest.mark.parametrize(
    ("condition", "values", "rows"),
    [
        ("x > y", ["400", "600", "abc", None, 90, 1200], [1, 2, 5]),
        ("x::DOUBLE > y::DOUBLE", ["90", "1200"], [1]),
        ("round(x, 1) // 2 > y / 500", [3.9, 3.96], [1]),
        ("x = 1234567890123456789", ["1234567890123456700", "1234567890123456789", "7", ""], [1]),
        ("x + 0 = 1234567890123456789", ["1234567890123456700", "1234567890123456789"], [1]),
        ("x > '1234567890123456700'", ["1234567890123456700", "1234567890123456789"], [1]),
        ("y = '3.5' OR x = 9007199254740993", [9007199254740992, 9007199254740993], [1]),
        ("x < '3.5' OR x = 9007199254740993", [9007199254740992, 9007199254740993, 3, 4], [1, 2]),
        ("y = '3.5' OR x::TEXT = '4'", [3, 4], [1]),
        ("x % 10 > '3.5'", [9007199254740993, 9007199254740994, "9007199254740994"], [1, 2]),
        ("x ->> '$.a[#-1]' > 3", [{"a": [4, 1]}, {"a": [1, 4]}, {"a": []}], [1]),
        ("x <> '' AND x >= 500", ["", "600", 700, "90", None], [1, 2]),
        ("nullif(x, '') >= 500", ["", "600", 700, "90", None], [1, 2]),
        ("nullif(x, '') = 4", ["", "3.6", "4"], [2]),
        ("x = '' OR x >= 500", ["", "600", 700, "90", None], [0, 1, 2]),
    ],
)
def test_a_condition_keeps_the_right_rows(tmp_path, condition, values, rows):
    assert meeting(tmp_path, condition, x=values, y=["500"] * len(values)) == rows


def test_a_time_with_a_zone_is_in_utc_as_text_too(tmp_path):
    times = pa.array([datetime.datetime(2020, 2, 1, 3, tzinfo=datetime.UTC)], pa.timestamp("us", "America/New_York"))
    path = write_shard(tmp_path / "s.parquet", ["yes"], d=times)
    assert kept(path, "substr(d, 1, 7) = '2020-02'") == kept(path, "month(d) = 2") == ["yes"]


def test_a_number_is_never_compared_as_text(tmp_path):
    with pytest.raises(ExposureError, match=r"row 0: .* day is 1577836800000"):
        kept(write_shard(tmp_path / "s.parquet", ["a"], day=[1577836800000]), "day >= '2020-01-01'")


def test_the_engine_opens_no_file(tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    with pytest.raises(sql.SqlError, match="disabled"):
        sql.rows_of(f"FROM read_text('{tmp_path}/notes.txt')")
