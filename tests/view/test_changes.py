"""What is changed in the browser gives the tables that the commands would, and lasts."""

import shutil
from types import SimpleNamespace
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from helpers import tables_of, write_lines
from viewed import client_of, forms_in, make_inputs, support_in, viewing

from exposure.cli import load_settings
from exposure.commands.correct import correct
from exposure.commands.train import passages_in_store
from exposure.errors import ExposureError
from exposure.store.records import Records, VerifyRecord
from exposure.store.tables import Store

pytestmark = pytest.mark.slow

RESULTS = ["evidence", "support", "questions", "answers"]


def change(client, item_id, field, choice, number=0):
    form = forms_in(client.get(address := f"/s/item?id={item_id}"), field)[number]
    assert client.post(address, data=form | {"choice": choice}).status_code == 303


def audit(client, marker, marks):
    """Marks as a careful person would."""
    for _ in range(marks):
        page = client.get(address := f"/s/audit?marker={marker}")
        is_stated = any(words in page.text.partition('id="passage"')[2] for words in ("was born", "is the capital"))
        data = forms_in(page, "key")[0] | {"mark": "yes" if is_stated else "no"}
        assert client.post(address, data=data).status_code == 303


def results(folder):
    rounded = lambda value: round(value, 6) if isinstance(value, float) else value  # noqa: E731
    tables = tables_of(Store(str(folder)), RESULTS)
    return {name: [{key: rounded(each) for key, each in row.items()} for row in rows] for name, rows in tables.items()}


def test_overruling_verdicts_is_the_same_as_the_command(store, tmp_path):
    other, before, client = shutil.copytree(store, tmp_path / "other"), support_in(store), client_of(store)
    for item_id in ("plain", "crowded", "copied"):
        change(client, item_id, "passage", "no")
        assert support_in(store)[item_id]["support"] < before[item_id]["support"]
    rows = Store(str(store)).read("corrections", ["item_id", "doc_id", "supported"]).to_pylist()
    correct(load_settings([f"store={other}"]), str(write_lines(tmp_path / "corrections.jsonl", rows)))
    assert results(store) == results(other)


def test_rejected_forms_and_rulings_last_through_the_stages(run, store):
    client = client_of(store)
    change(client, "plain", "form", "no", 1)
    change(client, "crowded", "form", "no")
    change(client, "capital", "reply", "yes")
    assert [support_in(store)[name]["supported"] for name in ("plain", "crowded")] == [3, 0]
    settled = support_in(store)
    after = run("verify score report", store)
    assert support_in(store)["plain"] == settled["plain"] and support_in(store)["crowded"]["supported"] == 0
    assert after.read("scores", where="item_id = 'capital'")["judge"].to_pylist() == [1]
    assert 'role="status"' not in client.get("/s/items").text
    change(client, "capital", "reply", "undo")
    assert after.read("scores", where="item_id = 'capital'")["judge"].to_pylist() == [0]


def test_an_audits_marks_set_the_error_rates_and_feed_training(run, store):
    audit(client := client_of(store), "Ann", 24)
    page = client.get("/s/audit").text
    assert "Settled so far: 24." in page and "not known yet" not in page and "Run <code>exposure verify" in page
    after = run("verify", store)
    assert Records(after).require(VerifyRecord).error_rates["facts"]["source"] == "audit"
    # Spark has found each mark under the key that Python gave it.
    assert len(after.read("evidence", where="marked")) == 24
    passages = passages_in_store(after)
    assert len(passages) == 24 and all(
        each.stated == (" born " in each.text or "capital" in each.text) for each in passages
    )

    verified = results(store)
    for choice in ("no", "undo"):
        change(client, "crowded", "passage", choice)
    assert results(store) == verified


def test_what_was_acknowledged_survives_a_kill(store):
    with viewing(store) as (address, process):
        for page, field, more in (
            ("item?id=plain", "passage", {"choice": "no"}),
            ("audit?marker=A", "key", {"mark": "no"}),
        ):
            data = forms_in(SimpleNamespace(text=urlopen(address + page).read().decode()), field)[0] | more
            assert urlopen(address + page, urlencode(data).encode()).status == 200
        process.kill()
    assert support_in(store)["plain"]["support"] == 3 and Store(str(store)).count("marks") == 1


def test_a_correction_that_a_kill_cut_short_is_finished_at_the_next_start(store, monkeypatch):
    def die(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr("exposure.stages.verify.settling.forget_readings", die)
        change(client_of(store), "plain", "passage", "no")
    assert support_in(store)["plain"]["support"] == 4
    client_of(store)
    assert support_in(store)["plain"]["support"] == 3


def test_no_change_is_made_while_a_run_holds_the_store(store):
    client = client_of(store)
    form = forms_in(client.get("/s/item?id=plain"), "passage")[0]
    with Store(str(store)).locked():
        refused = client.post("/s/item?id=plain", data=form | {"choice": "no"})
    assert refused.status_code == 409 and "another run" in refused.text and not Store(str(store)).count("corrections")


def test_support_by_group_is_unknown_until_it_follows_a_correction(run, store, tmp_path):
    grouped = run("count verify score", store, *make_inputs(tmp_path), "corpus.group_by=['length(text) > 40']")
    change(client_of(store), "plain", "passage", "no")
    assert set(grouped.read("group_support", where="item_id = 'plain'")["support"].to_pylist()) == {None}
    with pytest.raises(ExposureError, match="run `exposure verify` first"):
        run("report", store)
    run("verify report", store)
    assert sum(grouped.read("group_support", where="item_id = 'plain'")["support"].to_pylist()) == 3
