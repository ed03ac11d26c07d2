"""The time in which `exposure view` answers each page, for a finished study whose items are copied many times."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from math import ceil
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import pyarrow as pa
import pyarrow.compute as pc
from harness import show

from exposure.store.schemas import SCHEMAS
from exposure.store.tables import Store

ROWS_OF_A_FILE = 20_000
IDS = ("item_id", "question_id")


def multiply(store: Store, copies: int) -> None:
    """Each copy's ids start with its number, so `evidence` is in the order and the files that `verify` gives it."""
    for name in (name for name, schema in SCHEMAS.items() if store.exists(name) and set(IDS) & set(schema.names)):
        rows = store.read(name)
        store.delete(name)
        step = max(ROWS_OF_A_FILE // max(len(rows), 1), 1) if name == "evidence" else copies
        for first in range(0, copies, step):
            store.append(name, pa.concat_tables(copy(rows, n) for n in range(first, min(first + step, copies))))


def copy(rows: pa.Table, number: int) -> pa.Table:
    for name in set(IDS) & set(rows.column_names):
        ids = pc.binary_join_element_wise(f"{number:05}", rows[name], "-")
        rows = rows.set_column(rows.column_names.index(name), name, ids)
    return rows


def timed(title: str, address: str, form: dict[str, str] | None = None) -> str:
    """A change is timed until the next page has come."""
    started = time.perf_counter()
    page = urlopen(address, urlencode(form).encode() if form else None).read().decode()
    show(title, seconds=time.perf_counter() - started)
    return str(page)


def field(page: str, name: str) -> dict[str, str]:
    return {name: re.findall(f'name="{name}" value="([^"]*)"', page)[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a store with a report, which is not changed")
    parser.add_argument("--items", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        store = Store(str(shutil.copytree(arguments.store, Path(folder, "store"))))
        multiply(store, ceil(arguments.items / store.count("items")))
        show("rows", items=store.count("items"), evidence=store.count("evidence"))
        busiest = store.read("support").sort_by([("verified", "descending")])["item_id"][0].as_py()
        command, started = [sys.executable, "-m", "exposure", "view", f"store={store.location}"], time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(server.stdout or iter(())).strip()
                show("start", seconds=time.perf_counter() - started)
                for page in (
                    "",
                    "items",
                    "items?q=the+of&sort=name",
                    "items?least=5&right=wrong&page=9",
                    "corrections",
                ):
                    timed(page or "report", address + page)
                item, audit = f"{address}item?{urlencode({'id': busiest})}", f"{address}audit?marker=A"
                timed(
                    "a correction",
                    item,
                    field(timed("the item with most passages", item), "passage") | {"choice": "no"},
                )
                timed("items after it", f"{address}items")
                page = timed("audit", audit)
                for _ in range(12):
                    page = timed("a mark", audit, field(page, "key") | {"mark": "yes"})
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
