import numpy as np
import pytest

from exposure.stages.count.item_scans import ItemScans
from exposure.store.tables import Store
from exposure.study.scans import Scans


def count(store, digests, shards):
    """As `count` does. Returns the pairs of shard and item that had to be searched for."""
    digests = np.array(digests)
    coverage = ItemScans(store, Scans(store, "count", ["counts"], shards), digests)
    coverage.resume(later_shards_depend=False)
    searched = []
    for run, missing in list(coverage.gaps(shards)):
        name = coverage.name_of(missing)
        rows = [{"shard": shard, "item_id": str(each), "item_set": name} for shard in run for each in digests[missing]]
        store.append("counts", rows)
        coverage.commit({shard: {} for shard in run}, name)
        searched += [row["shard"] + row["item_id"] for row in rows]
    stored = sorted(row["shard"] + row["item_id"] for row in store.read("counts").to_pylist())
    assert stored == sorted(f"{shard}{each}" for shard in shards for each in digests)
    assert coverage.complete(shards) == sorted(shards)
    return sorted(searched)


@pytest.fixture
def store(tmp_path):
    return Store(str(tmp_path))


def test_each_item_is_counted_once_in_each_shard(store):
    assert count(store, [1, 2], {"a": "v1"}) == ["a1", "a2"]
    assert count(store, [3, 2, 1], {"a": "v1", "b": "v1"}) == ["a3", "b1", "b2", "b3"]
    assert count(store, [1, 2, 3], {"a": "v1", "b": "v1"}) == []
    assert count(store, [1, 2, 4], {"a": "v1", "b": "v1"}) == ["a4", "b1", "b2", "b4"]
    assert count(store, [1, 2, 4], {"b": "v2"}) == ["b1", "b2", "b4"]
