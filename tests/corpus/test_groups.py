import datetime

import pytest
from helpers import corpus_at, write_lines, write_rows, write_shard

from exposure.cli import load_settings
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import read_split
from exposure.corpus.shards import split_shards
from exposure.errors import ExposureError

ROWS = [
    {"text": "a", "score": None, "group": "x", "url": None, "day": datetime.date(2019, 5, 1), "meta": {"lang": "en"}},
    {"text": "b", "score": 4.0, "group": "007", "url": "https://www.A.org/b", "day": None, "meta": None},
    {"text": "c", "score": 2.74, "group": "", "url": "b.org", "day": datetime.date(2020, 1, 9), "meta": {"lang": "de"}},
]


@pytest.fixture(params=["parquet", "jsonl"])
def file(request, tmp_path):
    (folder := tmp_path / "dump=CC%3A1").mkdir()
    return write_rows(folder / f"s.{request.param}", ROWS)


def groups_in(corpus):
    return [row for split in split_shards(list_shards(corpus), 1) for each in read_split(split) for row in each.groups]


@pytest.mark.parametrize(
    ("entry", "values"),
    [
        ("score", ["", "4", "2.74"]),
        ("round(score, 1)", ["", "4.0", "2.7"]),
        ("CAST(score AS INTEGER)", ["", "4", "2"]),
        ("floor(score)", ["", "4", "2"]),
        ("score > 3", ["", "1", "0"]),
        ("day", ["2019-05-01", "", "2020-01-09"]),
        ("group", ["x", "007", ""]),
        ("site", ["", "a.org", "b.org"]),
        ("substr(day,1,4)", ["2019", "", "2020"]),
        ("meta ->> 'lang'", ["en", "", "de"]),
        ("json_extract(meta, '$.lang')", ["en", "", "de"]),
        ("dump", ["CC:1"] * 3),
    ],
)
def test_each_document_has_its_value(file, entry, values):
    assert groups_in(corpus_at(file, group_by=[entry])) == [(value,) for value in values]


def test_a_document_that_is_filtered_out_is_in_no_group(file):
    assert groups_in(corpus_at(file, group_by=["group", "site"], where="score > 3")) == [None, ("007", "a.org"), None]


def test_groups_do_not_change_a_shards_identity_since_extract_does_not_need_them(file):
    assert len({list_shards(corpus_at(file, group_by=each))[0].fingerprint for each in ([], ["score"])}) == 1


@pytest.mark.parametrize("typed", ["dump,round(score,1)", "[dump,'round(score,1)']", "dump, round(score,1),dump,"])
def test_entries_are_split_at_commas_outside_brackets(typed):
    assert load_settings([f"corpus.group_by={typed}"]).corpus.group_by == ["dump", "round(score,1)"]


@pytest.mark.parametrize(
    ("entry", "problem"),
    [("int_score", "has no column 'int_score'"), ("max(score)", "aggregate"), ("score +", "not a column")],
)
def test_a_wrong_entry_fails_when_the_corpus_is_listed(file, entry, problem):
    with pytest.raises(ExposureError, match=problem):
        list_shards(corpus_at(file, group_by=[entry]))


def test_only_a_whole_corpus_of_a_mixture_may_lack_a_column(tmp_path):
    write_shard(tmp_path / "web/a.parquet", ["a"], dump=["2020"])
    write_shard(tmp_path / "wiki/a.parquet", ["b"])
    keys = [f"corpus.mixture.{name}.path={tmp_path}/{name}" for name in ("web", "wiki")]
    assert groups_in(load_settings([*keys, "corpus.group_by=dump"]).corpus) == [("2020",), ("",)]
    with pytest.raises(ExposureError, match=r"wiki/a\.parquet has no column 'dump'"):
        list_shards(corpus_at(tmp_path, group_by=["dump"]))
    with pytest.raises(ExposureError, match="has no column 'url'"):
        list_shards(load_settings([*keys, "corpus.group_by=site"]).corpus)


@pytest.mark.parametrize(
    ("entry", "values"),
    [
        ("x", "4 4 0.15 -2.25"),
        ("round(x,1)", "4.0 4.0 0.2 -2.3"),
        ("round(x)", "4.0 4.0 0.0 -2.0"),
        ("x // 3", "1 1 0 0"),
    ],
)
def test_a_group_depends_on_neither_the_spelling_of_a_number_nor_its_neighbours(tmp_path, entry, values):
    rows = [{"text": "a", "x": x, "keep": x != "n/a"} for x in (4, 4.0, 0.15, -2.25, "n/a")]
    corpus = corpus_at(write_lines(tmp_path / "s.jsonl", rows), group_by=[entry], where="keep")
    assert groups_in(corpus) == [*((each,) for each in values.split()), None]
