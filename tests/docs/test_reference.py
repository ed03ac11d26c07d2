import pytest
import yaml

from docs import write_reference
from exposure.stages import PIPELINE
from exposure.store.schemas import SCHEMAS


@pytest.fixture
def tables():
    return yaml.safe_load((write_reference.CONF / "tables.yaml").read_bytes())


def test_the_page_is_current():
    assert write_reference.PAGE.read_text(encoding="utf-8") == write_reference.page(), "run `make reference`"


def test_the_tables_that_stages_write_for_users_describe_their_columns(tables):
    for_users = [name for stage in PIPELINE.values() for name in stage.tables if name in SCHEMAS]
    assert [name for name in for_users if "columns" not in tables[name]] == []


def test_a_column_with_no_description_is_named(tables):
    del tables["support"]["columns"]["sites"]
    with pytest.raises(ValueError, match="describe sites in"):
        write_reference.tables_section(tables)


def test_a_comment_describes_the_key_below_it_or_the_key_that_it_names(tmp_path):
    (file := tmp_path / "config.yaml").write_text(
        "# The file.\n\ncount:\n  # Two\n  # lines.\n  window: 1\n  crop: 2\n  # count.more: More.\n\n# One.\nseed: 0\n"
    )
    assert write_reference.meanings_in(file) == {"count.window": "Two lines.", "count.more": "More.", "seed": "One."}
