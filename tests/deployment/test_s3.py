"""A store on a real S3 server: its lease, its keys and the work that is set aside."""

import subprocess

import pytest
from helpers import assert_one_clear_line

from exposure.cli import main
from exposure.errors import ExposureError
from exposure.store.lease import Lease
from exposure.store.tables import Store
from exposure.study.scans import Scans

pytestmark = pytest.mark.cluster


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
