"""The keys under `training`, and the table of the order."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.stages.verify.training import reading_of
from exposure.store.readings import Reading

SHARDS = ["0", "1", "2", "web/part.1"]
ORDER = "shard,step,tokens\n0,10,1000\n0,20,1000\n1,60,4000\n2,70,1000\n"


@pytest.fixture
def reading(tmp_path):
    def reading(*keys, order=ORDER):
        (file := tmp_path / "order [1].csv").write_text(order)
        return reading_of(
            load_settings([f"store={tmp_path / 'new'}", f"training.order={file}", *keys]).training, SHARDS
        )

    return reading


@pytest.mark.parametrize(
    ("keys", "times"),
    [
        ("", [1, 1, 1, 1]),
        ("reads=3", [1, 1, 1]),
        ("reads=0", []),
        ("reads=2.25", [1, 1, 0.25]),
        ("step=0", []),
        ("step=20", [1, 1]),
        ("step=30", [1, 1, 0.25]),
        ("step=70", [1, 1, 1, 1]),
        ("tokens=3e3", [1, 1, 0.25]),
        ("step=6 tokens_per_step=500", [1, 1, 0.25]),
    ],
)
def test_every_unit_says_the_same(reading, keys, times):
    found = reading(*(f"training.{each}" for each in keys.split()))
    assert (found.shards, found.times) == (["0", "0", "1", "2"][: len(times)], times)
    assert Reading.from_json(found.as_json()) == found


def test_shards_may_be_numbers_or_file_names(reading, tmp_path):
    assert reading(order="Shard\n2.parquet\nweb/part.1\nweb/part.1.jsonl.gz\n").shards == ["2", *["web/part.1"] * 2]
    pq.write_table(pa.table({"shard": [2, 0]}), file := tmp_path / "order.parquet")
    assert reading(f"training.order={file}").shards == ["2", "0"]


@pytest.mark.parametrize(
    ("keys", "order", "message"),
    [
        ("reads=1", "shard\n0\n7\n", "line 3: unknown shard '7'"),
        ("", "shard\n1.5\n", "unknown shard '1.5'"),
        ("", "shard\n1.old\n", "unknown shard '1.old'"),
        ("reads=5", ORDER, "training.reads is 5, but .* has only 4 rows"),
        ("reads=-1", ORDER, "training.reads: Input should be greater"),
        ("", "file\n0\n", "no header row with the columns shard"),
        ("", '{"file": "0"}\n', "the column shard is missing, among file"),
        ("", "shard\n", "names no shards"),
        ("", "shard,step\n,3\n", "line 2: shard is missing or empty"),
        ("step=3", "shard\n0\n", "the column step is missing"),
        ("tokens=3", "shard\n0\n", "the column tokens is missing"),
        ("step=71", ORDER, "at 71 steps, but all 4 rows .* end at 70"),
        ("step=3", "shard,step\n0,10\n1,5\n", "line 3: step falls from 10 to 5"),
        ("tokens=3", "shard,tokens\n0,1.000\n", "write a whole number"),
        ("reads=1 step=3", ORDER, "training.reads and training.step .* give only one"),
        ("order=null reads=1", ORDER, "training.reads needs training.order"),
    ],
)
def test_a_wrong_order_is_named(reading, keys, order, message):
    with pytest.raises(ExposureError, match=message):
        reading(*(f"training.{each}" for each in keys.split()), order=order)


def test_a_running_total_of_tokens_gets_a_warning(reading, capsys):
    reading("training.tokens=5", order="shard,tokens\n" + "".join(f"0,{n}0\n" for n in range(1, 6)))
    assert "running total" in "".join(capsys.readouterr())


def test_checkpoints_belong_to_one_run_if_one_order_goes_on_from_the_other():
    early = Reading.of_order("aab", 1.5)
    assert early.leads_to(Reading.of_order("aac", 3)) and not early.leads_to(early)
    assert not early.leads_to(Reading.of_order("abb", 3)) and not early.leads_to(Reading.of_order("aab", 3, "large"))
