"""What waits on disk must come back as it would from memory, since stored identities depend on values and order."""

import tracemalloc

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exposure.identity import fingerprint, fingerprint_of_list
from exposure.stages.answer import tasks
from exposure.store.scratch import DiskDict, DiskList, views
from exposure.store.tables import Store, one_of

WORDS = st.text("ab é", max_size=3)


@given(st.lists(st.dictionaries(st.text(), st.none() | st.text() | st.lists(st.text()))))
def test_a_list_has_the_same_fingerprint_from_disk(rows):
    assert fingerprint_of_list(DiskList(rows)) == fingerprint(rows)


@given(st.sets(st.text() | st.integers().map(str), min_size=1))
def test_keys_come_in_the_order_of_arrow(keys):
    stored = DiskDict((key, {"key": key}) for key in keys)
    expected = pa.table({"key": list(keys)}).sort_by("key").to_pylist()
    assert list(stored.values()) == list(map(dict, views(stored))) == expected


@given(st.lists(st.tuples(st.lists(WORDS, max_size=2), st.none() | st.lists(WORDS, min_size=1, max_size=3))))
def test_tasks_are_sorted_on_disk_as_their_lists_would_be(cases):
    given = [
        {
            "question_id": f"{n:04}",
            "passages": passages,
            "choice": {"frame": own[:1], "options": own[1:]} if own else "",
        }
        for n, (passages, own) in enumerate(cases)
    ]
    openings = {id(task): own or [] for task, (_, own) in zip(given, cases, strict=True)}
    assert list(tasks.in_reading_order(given)) == sorted(given, key=lambda task: (task["passages"], openings[id(task)]))


@pytest.mark.slow
def test_a_table_is_copied_through_the_disk_in_a_fraction_of_its_size(tmp_path):
    store, count, size = Store(str(tmp_path)), 20_000, 1000
    store.append("replies", [{"unit": "stays"}, {"unit": "goes"}])
    rows = ({"unit": "goes", "prompt_id": str(n), "text": f"{n:0{size}}"} for n in range(count))
    tracemalloc.start()
    try:
        store.write_rows("replies", rows, "overwrite", one_of("unit", ["goes"]))
        copied = DiskList(store.rows("replies", ["prompt_id", "text"], one_of("unit", ["goes"])))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert sorted(int(row["text"]) for row in copied) == list(range(count)) and store.count("replies") == count + 1
    assert peak < count * size / 2
