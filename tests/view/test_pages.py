"""Who may use the pages, and what they say about a store that is not ready."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import assert_one_clear_line, unpacked
from viewed import client_of, forms_in

from exposure.store.tables import Store

pytestmark = pytest.mark.slow

SCREENS = ("", "items", "corrections", "audit", "audit?marker=Ann")


def test_only_the_holder_of_the_address_reads_or_writes(store):
    client = client_of(store)
    form = forms_in(client.get("/s/item?id=plain"), "passage")[0] | {"choice": "no"}
    refused = [
        *(client.get(address) for address in ("/", "/items", "/t/items", "/s/static/../../../conf/config.yaml")),
        client.get("/s/items", headers={"Host": "rebound.example"}),
        client.post("/t/item?id=plain", data=form),
        *(
            client.post("/s/item?id=plain", data=form, headers={"Origin": each})
            for each in ("http://localhost:1", "null")
        ),
    ]
    assert all(each.status_code in (400, 403, 404) and "Quill" not in each.text for each in refused)
    assert not any("/s/" in each.text + str(each.headers) for each in refused)
    assert not Store(str(store)).count("corrections")


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("items?least=many", 400, "least"),
        ("items?model=other", 404, "No model is called other"),
        ("items?q=%3Cb%3E(", 200, "0 items"),
        ("items?page=9&sort=nothing", 200, "5 items"),
        ("item?id=%3Cb%3E'", 404, "no item &lt;b&gt;"),
    ],
)
def test_an_address_that_was_typed_wrongly(finished, address, status, said):
    page = client_of(finished).get(f"/s/{address}")
    assert page.status_code == status and said in page.text


def assert_every_screen_says(folder, command):
    client = client_of(folder)
    items = [f"item?id={row['item_id']}" for row in Store(str(folder)).read("items").to_pylist()[:2]]
    for screen in (*SCREENS, *items):
        page = client.get(f"/s/{screen}")
        assert page.status_code == 200 and f"Run <code>exposure {command}" in page.text, screen


def test_an_empty_store_says_what_to_run_and_stays_empty(tmp_path):
    assert_every_screen_says(tmp_path / "nothing", "run")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("stage", ["verify", "score"])
def test_a_half_finished_store_says_what_to_run(store, stage):
    Store(str(store)).delete("stages", f"stage = '{stage}'")
    assert_every_screen_says(store, stage)


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_an_older_store_says_what_to_run_and_is_not_changed(name, tmp_path, monkeypatch):
    unpacked(f"{name}.tar.gz", tmp_path, monkeypatch)
    files = sorted(Path("study").rglob("*"))
    assert_every_screen_says("study", "run")
    assert sorted(Path("study").rglob("*")) == files


def test_a_port_that_is_taken(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        keys = [f"store={tmp_path}", f"view.port={taken.getsockname()[1]}"]
        ended = subprocess.run(
            [sys.executable, "-m", "exposure", "view", *keys], capture_output=True, text=True, check=False
        )
    assert ended.returncode == 1
    assert_one_clear_line(ended.stderr, "view.port", "in use")
