"""A rewrite that is killed while it writes, and then resumed."""

import json
import sys
import time
from collections import Counter
from contextlib import suppress

import psutil
import pyarrow.parquet as pq
import pytest
from helpers import QUICK_JVM, write_lines, write_shard

from exposure import cli

pytestmark = pytest.mark.slow

SHARDS = 120


def test_a_killed_rewrite_goes_on_and_loses_or_doubles_nothing(tmp_path, capsys):
    wanted = Counter()
    for shard in range(SHARDS):
        times = {f"Ada Byron left Leeds in {shard}.": 0, f"Bo Lund left Oslo in {shard}.": 3, f"Nothing {shard}.": 1}
        write_shard(tmp_path / f"corpus/{shard:02}.parquet", list(times))
        wanted.update(times)
    facts = (("ada", "Ada Byron", "Leeds"), ("bo", "Bo Lund", "Oslo"))
    items = write_lines(
        tmp_path / "i.jsonl", [{"id": n, "subject": a, "relation": "P19", "object": b} for n, a, b in facts]
    )
    (tmp_path / "plan.csv").write_text("item_id,copies\nada,0\nbo,3\n")
    new, store = tmp_path / "new", f"store={tmp_path}/study"
    keys = f"corpus.path={tmp_path}/corpus", f"items.path={items}", f"rewrite.items={tmp_path}/plan.csv"
    command = [sys.executable, "-m", "exposure", "rewrite", f"rewrite.to={new}", store, QUICK_JVM, *keys]
    process = psutil.Popen([*command, "spark.master=local[1]"])
    while not any(new.glob("_rewrite/changes/*")):
        assert process.poll() is None
        time.sleep(0.005)
    family = [process, *process.children(recursive=True)]
    for each in family:
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.wait()

    finished = {file: file.stat().st_ino for file in (new / f"{each.stem}.parquet" for each in new.glob("*/changes/*"))}
    assert 0 < len(finished) < SHARDS
    with pytest.raises(SystemExit, match="unfinished rewrite"):
        cli.main(["grep", "Leeds", f"corpus.path={new}"])
    cli.main(["resume", store])
    assert "shards already written" in capsys.readouterr().err
    assert Counter(pq.read_table(new)["text"].to_pylist()) == +wanted
    assert finished == {file: file.stat().st_ino for file in finished}
    manifest = json.loads((new / "_manifest.json").read_text())
    assert (manifest["removed"], manifest["added"]) == (SHARDS, 2 * SHARDS)
