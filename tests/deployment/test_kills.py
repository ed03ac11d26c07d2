"""Kills at seeded points, each followed by the same command. $KILLS says how many."""

import os
import random
import time
from collections import Counter
from contextlib import suppress

import psutil
import pyarrow as pa
import pytest
from helpers import assert_one_clear_line, tables_of
from machines import descendants, running

from exposure.store.tables import Store

pytestmark = pytest.mark.cluster

KILLS = int(os.environ.get("KILLS") or 3)
KILLS_PER_STORE = min(KILLS, 10)


def commits(folder):
    return len(list(folder.glob("*/_delta_log/*.json")))


def versions_of_units(store):
    """How often each shard was committed, over the table's whole history."""
    table, added, before = store.open("units"), Counter(), set()
    for version in range(table.version() + 1):
        table.load_as_version(version)
        now = {(row["stage"], row["shard"]) for row in pa.table(table.scan()).to_pylist()}
        added.update(now - before)
        before = now
    return added


@pytest.mark.parametrize("seed", range(-(-KILLS // KILLS_PER_STORE)))
def test_nothing_is_lost_or_doubled(work, installed, corpus, keys, model_server, undisturbed, seed):
    chance, folder, log = random.Random(seed), work / f"killed-{seed}", work / f"killed-{seed}.log"
    command = [work / "env" / "bin" / "exposure", "run", f"corpus.path={corpus}", f"store={folder}", *keys]
    asked_before, total = len(model_server.log.read_text().splitlines()), commits(work / "undisturbed")

    def answers():
        return len(model_server.log.read_text().splitlines()) - asked_before

    # Spark is at work for the first two thirds of the commits, and the rest are answers.
    late = 2 * (KILLS_PER_STORE > 5)
    early = sorted(chance.sample(range(1, 2 * total // 3), KILLS_PER_STORE - 1 - late))
    points = [(chance.choice(["driver", "JVM", "worker"]), lambda n=n: commits(folder) >= n) for n in early]
    # verify makes few commits, so chance alone would miss it.
    if points:
        points[-1] = (points[-1][0], (folder / "verdicts").exists)
    last = chance.randrange(5, 30)
    points.append(("server", lambda: answers() >= last))
    if late:
        points.append(("driver", lambda: answers() >= last + 20))
        points.append(("driver", lambda: (folder / "scores").exists()))
    for number, (victim, is_due) in enumerate(points):
        floor = commits(folder)
        with running(command, log, installed) as driver:
            while not (is_due() and commits(folder) > floor):
                assert driver.poll() is None, log.read_text()
                time.sleep(0.005)
            time.sleep(chance.random() * 2 if number < len(early) else 0)
            others = {"JVM": "SparkSubmit", "worker": "pyspark.daemon"}
            targets = (
                [model_server.process] if victim == "server" else descendants(driver, others.get(victim, "no one"))
            )
            family = descendants(driver, "")
            for each in targets or [driver]:
                with suppress(psutil.Error):
                    each.kill()
            # Spark starts new workers if none had a task. Then the driver goes, so that the next point is reached.
            with suppress(psutil.TimeoutExpired):
                if driver.wait(10) > 0:
                    assert_one_clear_line(log.read_text())
        finished = Store(str(folder)).read("stages")["stage"].to_pylist()
        print(f"killed the {victim if targets else 'driver'} at commit {commits(folder)}, with {sorted(finished)} done")
        _, alive = psutil.wait_procs(family, 20)
        assert not alive
        if victim == "server":
            model_server.process.wait()
            model_server.start()
    with running(command, log, installed) as driver:
        assert driver.wait(600) == 0, log.read_text()

    store = Store(str(folder))
    assert tables_of(store) == undisturbed
    assert set(versions_of_units(store).values()) == {1} and store.count("units") == len(versions_of_units(store))
    # Two kills each lose at most the eight answers that were not yet committed.
    assert answers() <= len(undisturbed["answers"]) + 2 * 8
