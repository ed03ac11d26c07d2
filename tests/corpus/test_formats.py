"""A format needs nothing but its own file in the folder of formats."""

import sys

import pytest
from helpers import corpus_at, write_shard

from exposure.commands.documents.shard_tasks import Rewriter
from exposure.corpus import formats
from exposure.corpus.listing import list_shards
from exposure.corpus.reader import fetch_rows, read_split, texts_by_id
from exposure.corpus.shards import split_shards
from exposure.corpus.target import Target
from exposure.errors import ExposureError

TABS = """
import pyarrow.csv

from exposure.corpus.formats.base import Format, Layout, require_text_column

OPTIONS = pyarrow.csv.ParseOptions(delimiter="\\t")


class Tabs(Format):
    name = "tab-separated"
    extensions = (".tabs",)

    def inspect(self, file, info, corpus):
        columns = pyarrow.csv.read_csv(file, parse_options=OPTIONS).column_names
        require_text_column(info.path, columns, corpus.text_column)
        return Layout(group_bytes=(info.size,), columns=columns, extra_columns=("id",))

    def batches(self, file, split, columns):
        table = pyarrow.csv.read_csv(file, parse_options=OPTIONS)
        return (table.slice(first, 2) for first in range(0, len(table), 2))
"""


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    (tmp_path / "tabs.py").write_text(TABS)
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(tmp_path)])
    formats.all_formats.cache_clear()
    write_shard(tmp_path / "corpus/b.parquet", ["in parquet"])
    rows = "".join(f"d{row}\ttext {row}\t{row % 2}\n" for row in range(7))
    (tmp_path / "corpus/a.tabs").write_text(f"id\ttext\tscore\n{rows}")
    yield tmp_path / "corpus"
    formats.all_formats.cache_clear()
    del sys.modules[f"{formats.__name__}.tabs"]


def test_it_is_listed_beside_other_formats_and_fetched_from(corpus):
    shards = list_shards(corpus_at(corpus))
    assert [(each.name, each.format) for each in shards] == [("a", "tab-separated"), ("b", "parquet")]
    assert fetch_rows(shards[0], [5]) == {5: "text 5"}
    assert texts_by_id(shards, {"d3", "b_0"}) == {"d3": "text 3", "b_0": "in parquet"}


def test_tasks_that_share_its_file_read_each_chosen_row_once(corpus):
    splits = split_shards(list_shards(corpus_at(corpus / "a.tabs", where="score = 1")), 1, most_bytes=30)
    texts = [text for split in splits for each in read_split(split) for text in each.texts.to_pylist()]
    assert len(splits) > 1 and sorted(filter(None, texts)) == ["text 1", "text 3", "text 5"]


def test_rewrite_refuses_a_format_that_cannot_be_written(corpus, tmp_path):
    with pytest.raises(ExposureError, match="only reads tab-separated files"):
        Rewriter(list_shards(corpus_at(corpus)), Target("rewrite.to", str(tmp_path / "new")), seed=0)
