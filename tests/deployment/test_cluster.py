"""Two real executors, a wheel, and S3 for corpus and store."""

import subprocess

import pytest
from helpers import assert_one_clear_line, tables_of
from machines import CHECKOUT, KEYS, descendants, running, wait_until

from exposure.cli import main
from exposure.errors import ExposureError
from exposure.store.lease import Lease
from exposure.store.tables import Store
from exposure.study.scans import Scans

pytestmark = pytest.mark.cluster


def test_a_cluster_on_s3_that_loses_an_executor_equals_a_local_run(
    work, installed, s3, cluster, corpus, keys, undisturbed
):
    s3.files.put(f"{corpus}/", "bucket/my corpus/", recursive=True)
    environment, log = installed | s3.variables | {"TMPDIR": str(cluster.folder)}, work / "submit.log"
    keys = ["corpus.path=s3://bucket/my corpus", "store=s3://bucket/study", "answer.runner=spark", *keys]
    keys += ["extract.commit_mb_per_core=1", "count.commit_mb_per_core=1", "model.commit_every=100"]
    store = Store("s3://bucket/study")
    with running([*cluster.submit, CHECKOUT / "jobs" / "run.py", *keys], log, environment) as driver:
        wait_until(lambda: driver.poll() is not None or store.exists("item_sets"), 400)
        (executor,) = descendants(cluster.workers[0], "CoarseGrainedExecutorBackend")
        assert str(CHECKOUT) not in executor.environ().get("PYTHONPATH", "")
        executor.kill()
        second = subprocess.run(
            [work / "env/bin/exposure", "ask", *keys], env=environment, capture_output=True, text=True
        )
        assert_one_clear_line(second.stderr, "another run is using the store")
        assert driver.wait(600) == 0, log.read_text()
    assert tables_of(store) == undisturbed
    assert len(list(cluster.folder.glob("w*/app-*/*/stderr"))) == 3

    subprocess.run([work / "env/bin/exposure", "compact", *keys], env=environment, check=True)
    assert tables_of(store) == undisturbed and len(s3.files.glob("bucket/study/stages/*.parquet")) == 1
    logs = [file.read_bytes() for file in (log, *cluster.folder.rglob("*.log"), *cluster.folder.rglob("stderr"))]
    written = [*logs, *s3.files.cat(s3.files.find("bucket/study")).values()]
    assert not [key for key in KEYS.values() for content in written if key.encode() in content]


def test_scans_on_s3_are_set_aside_brought_back_and_forgotten(s3):
    store = Store("s3://bucket/slipped")
    right, wrong = (Scans(store, "extract", ["mentions"], {"a": identity}) for identity in ("right", "wrong"))
    with store.locked():
        for scans, sentence in ((right, "kept"), (wrong, "slip")):
            assert scans.resume() == set()
            store.append("mentions", [{"shard": "a", "sentence": sentence}])
            scans.commit({"a": {}})
        assert right.resume() == {"a"} and store.read("mentions")["sentence"].to_pylist() == ["kept"]
        store.open("stages")
    assert s3.files.glob("bucket/slipped/set_aside/**/*.parquet")
    main(["forget", f"store={store.location}"])
    assert not s3.files.glob("bucket/slipped/set_aside/**/*.parquet") and store.count("mentions") == 1


def test_a_wrong_key_is_one_line(work, installed, s3):
    environment = installed | s3.variables | {"AWS_SECRET_ACCESS_KEY": "another-secret"}
    for command, cause in (("status", "403 Forbidden"), ("ask", "Check your key")):
        arguments = [work / "env/bin/exposure", command, "store=s3://bucket/study"]
        result = subprocess.run(arguments, env=environment, capture_output=True, text=True)
        assert_one_clear_line(result.stderr, "bucket", cause)


def test_the_lease_of_a_dead_run_is_taken_over(s3):
    dead = Lease("s3://bucket/leased", patience=0.5)
    dead._acquire()
    with Lease("s3://bucket/leased", patience=0.5).held(), pytest.raises(ExposureError, match="taken over"):
        dead.check()


def test_of_two_runs_that_start_together_one_is_refused(s3, monkeypatch):
    monkeypatch.setattr(Lease, "_last", lambda lease: 0)
    Lease("s3://bucket/raced")._acquire()
    with pytest.raises(ExposureError, match="another run is using"):
        Lease("s3://bucket/raced")._acquire()
