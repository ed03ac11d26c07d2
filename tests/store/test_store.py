import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from exposure.errors import ExposureError
from exposure.store.records import CountRecord, ItemsRecord, Records, VerifyRecord
from exposure.store.tables import Store, one_of


@pytest.fixture
def store(tmp_path):
    return Store(str(tmp_path / "my stüdy"))


@pytest.mark.parametrize("text", ["it's", "a\\", "') OR ('1'='1", "%"])
def test_text_stays_text_in_a_condition(store, text):
    store.append("counts", [{"shard": text}, {"shard": "other"}])
    assert store.read("counts", ["shard"], one_of("shard", [text])).to_pylist() == [{"shard": text}]
    store.delete("counts", one_of("shard", [text]))
    assert store.read("counts")["shard"].to_pylist() == ["other"]


def test_tables_carry_their_format_and_a_newer_one_is_refused(store):
    table = store.open("counts")
    assert DeltaTable(store.path("counts")).metadata().configuration["exposure.format"] == "4"
    table.alter.set_table_properties({"exposure.format": "5"}, raise_if_not_exists=False)
    with pytest.raises(ExposureError, match="format 5"):
        store.read("counts")


def test_a_stage_is_stale_when_an_input_changes_and_unfinished_when_it_dies(store):
    records = Records(store)
    listed = ItemsRecord(source="file", items=1)
    counting = CountRecord.plan([records.finish(ItemsRecord.plan([], "these"), listed)])
    counted = records.finish(counting, CountRecord(source="corpus", crop=7))
    records.finish(VerifyRecord.plan([counted]), VerifyRecord(shards=["s"]))
    assert records.is_done(counting) and records.require(CountRecord) == counted
    records.finish(ItemsRecord.plan([], "others"), listed)
    with pytest.raises(ExposureError, match="verify is out of date"):
        records.require(VerifyRecord)
    records.start(counting)
    with pytest.raises(ExposureError, match="count has not finished"):
        records.require(CountRecord)


def test_a_table_of_format_1_is_read_as_it_is_and_gains_its_columns_when_written(tmp_path):
    older = pa.table({"item_id": ["a"], "object": ["Oslo"]})
    table = DeltaTable.create(
        tmp_path / "rivals", older.schema, configuration={"exposure.format": "1"}, raise_if_key_not_exists=False
    )
    write_deltalake(table, older, mode="append")
    store, kept = Store(str(tmp_path)), {"item_id": "a", "object": "Oslo", "documents": None}

    assert store.read("rivals").to_pylist() == [kept]
    assert store.read("rivals", ["documents"]).to_pylist() == [{"documents": None}]
    store.copy_to(store.inside("copy"), "rivals", "true")
    assert store.inside("copy").read("rivals").to_pylist() == [kept]
    assert store.open("rivals").version() == 1

    added = {"item_id": "b", "object": "Bern", "documents": 3}
    store.append("rivals", [added])
    assert store.read("rivals").sort_by("item_id").to_pylist() == [kept, added]
    assert store.open("rivals").metadata().configuration["exposure.format"] == "4"
