"""Setting scans aside and bringing them back, on real Delta tables with made-up rows."""

import numpy as np
import pytest
from helpers import known
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.stages.count.item_scans import ItemScans
from exposure.store.scans import Scans, total_tally
from exposure.store.set_aside import SetAside
from exposure.store.tables import Store


def count(store, digests, shards, later_shards_depend=False):
    """Works as `count` does. Returns the pairs of shard and item that had to be searched for."""
    digests = np.array(digests)
    scans = ItemScans(store, Scans(store, "count", ["counts"], known(shards)), digests)
    scans.resume(later_shards_depend)
    searched = []
    for run, missing in list(scans.gaps(shards)):
        name = scans.name_of(missing)
        rows = [
            {"shard": shard, "item_id": str(each), "item_set": name, "lexical_so": int(shards[shard][1:])}
            for shard in run
            for each in digests[missing]
        ]
        store.append("counts", rows)
        scans.commit({shard: {} for shard in run}, name)
        searched += [row["shard"] + row["item_id"] for row in rows]
    stored = sorted(f"{row['shard']}{row['item_id']}v{row['lexical_so']}" for row in store.read("counts").to_pylist())
    assert stored == sorted(f"{shard}{each}{version}" for shard, version in shards.items() for each in digests)
    assert scans.complete(shards) == sorted(shards)
    return sorted(searched)


@pytest.fixture
def store(tmp_path):
    return Store(str(tmp_path))


@pytest.mark.slow
def test_each_item_is_counted_once_in_each_shard(store):
    assert count(store, [1, 2], {"a": "v1"}) == ["a1", "a2"]
    assert count(store, [3, 2, 1], {"a": "v1", "b": "v1"}) == ["a3", "b1", "b2", "b3"]
    assert count(store, [1, 2, 3], {"a": "v1", "b": "v1"}) == []
    assert count(store, [1, 2, 4], {"a": "v1", "b": "v1"}) == ["a4", "b1", "b2", "b4"]
    assert count(store, [1, 2, 4], {"b": "v2"}) == ["b1", "b2", "b4"]


@pytest.mark.slow
def test_a_wider_scan_comes_back_in_place_of_a_narrower_one(store):
    count(store, [1, 2, 3], {"a": "v1"})
    assert count(store, [1, 2], {"a": "v1"}) == ["a1", "a2"]
    assert count(store, [1, 2, 3], {"a": "v1"}) == []
    assert count(store, [1, 2], {"a": "v1"}) == []


@pytest.mark.slow
def test_a_scan_that_leaned_on_earlier_shards_comes_back_only_with_them(store):
    count(store, [1], {"a": "v1", "b": "v1"}, later_shards_depend=True)
    assert count(store, [1], {"c": "v1"}, later_shards_depend=True) == ["c1"]
    assert count(store, [1], {"a": "v2", "b": "v1"}, later_shards_depend=True) == ["a1", "b1"]
    assert count(store, [1], {"a": "v1", "b": "v1"}, later_shards_depend=True) == []


_COMMANDS = st.tuples(
    st.lists(st.integers(1, 3), min_size=1, unique=True),
    st.dictionaries(st.sampled_from("ab"), st.sampled_from(["v1", "v2"]), min_size=1),
)


@pytest.mark.slow
@settings(max_examples=8)
@given(st.lists(_COMMANDS, min_size=2, max_size=4))
def test_after_any_slips_the_first_command_scans_nothing(tmp_path_factory, commands):
    store = Store(str(tmp_path_factory.mktemp("store")))
    for command in commands:
        count(store, *command)
    assert count(store, *commands[0]) == []


@pytest.mark.slow
def test_a_kill_at_any_write_loses_no_scan(tmp_path, monkeypatch):
    """The swap both sets one scan aside and brings another back."""
    opened, writes_left = Store.open, [float("inf")]

    def open_or_die(store, name):
        table = opened(store, name)
        writes_left[0] -= 1
        if writes_left[0] < 0:
            raise KeyboardInterrupt
        return table

    monkeypatch.setattr(Store, "open", open_or_die)
    for step in range(0, 200, 3):
        store = Store(str(tmp_path / str(step)))
        count(store, [1], {"a": "v1"})
        count(store, [1], {"a": "v2"})
        writes_left[0] = step
        try:
            count(store, [1], {"a": "v1"})
            break
        except KeyboardInterrupt:
            writes_left[0] = float("inf")
        assert count(store, [1], {"a": "v1"}) == count(store, [1], {"a": "v2"}) == []
    assert 10 < step < 198


def test_unfinished_rows_are_deleted_and_finished_ones_set_aside(store):
    store.append("mentions", [{"shard": name} for name in ("same", "changed", "removed", "cut short")])
    before = Scans(store, "extract", ["mentions"], known(dict.fromkeys(("same", "changed", "removed"), "1")))
    before.commit({name: {"documents": 2} for name in ("same", "changed", "removed")})
    assert Scans(store, "extract", ["mentions"], known({"same": "1", "changed": "2", "cut short": "1"})).resume() == {
        "same"
    }
    assert store.read("mentions")["shard"].to_pylist() == ["same"]
    assert total_tally(store, "extract", ["same", "changed"]) == {"documents": 2}
    assert before.resume() == {"same", "changed", "removed"}
    assert sorted(store.read("mentions")["shard"].to_pylist()) == ["changed", "removed", "same"]
    assert SetAside(store).parcels() == []
