import pytest
from helpers import fact, write_lines

from exposure.cli import load_settings
from exposure.commands.validate import validate_census
from exposure.errors import ExposureError
from exposure.store.records import Records, VerifyRecord
from exposure.store.tables import Store

# The support, its interval, and the documents that state the fact.
FACTS = {"right": (2, 1, 3, "ab"), "missed": (0, 0, 1, "cde"), "invented": (1, 0, 2, ""), "none": (0, 0, 0, "")}


@pytest.fixture
def settings(tmp_path):
    store = Store(str(tmp_path / "store"))
    store.append("items", [fact(name, "capital", "Lima", item_id=name, answers=["Lima"]) for name in FACTS])
    columns = "support", "support_low", "support_high"
    store.append("support", [{"item_id": name, **dict(zip(columns, own, strict=False))} for name, own in FACTS.items()])
    read = [("right", "a", True), ("right", "x", True), ("missed", "c", False), ("invented", "y", True)]
    store.append("evidence", [dict(zip(("item_id", "doc_id", "supported"), row, strict=True)) for row in read])
    Records(store).write(VerifyRecord(shards=[]))
    return load_settings([f"store={store.location}"])


def test_the_measures_of_a_worked_example(settings, tmp_path):
    rows = [{"id": name, "stated": list(own[3])} for name, own in FACTS.items()]
    found = validate_census(settings, str(write_lines(tmp_path / "truth.jsonl", rows)))["all"]
    assert (found["close to the truth"], found["of those, given 0"], found["of those, given support"]) == (0.5,) * 3
    assert (found["the interval holds the truth"], found["stating documents that were read"]) == (0.75, 0.4)
    assert found["accepted documents that state their fact"] == pytest.approx(1 / 3)


def test_an_unknown_fact_is_refused(settings, tmp_path):
    with pytest.raises(ExposureError, match="unknown"):
        validate_census(settings, str(write_lines(tmp_path / "truth.jsonl", [{"id": "other", "stated": []}])))
