"""A store on a real S3 server: its lease, its keys and the work that is set aside."""

import json
import subprocess

import pytest
from helpers import assert_one_clear_line, known

from exposure.cli import load_settings, main
from exposure.errors import ExposureError
from exposure.stages.report import report_folder
from exposure.store import scan_identities
from exposure.store.lease import Lease
from exposure.store.scans import Scans
from exposure.store.study import Study
from exposure.store.tables import Store

pytestmark = pytest.mark.cluster


def test_scans_on_s3_are_set_aside_brought_back_and_forgotten(s3):
    store = Store("s3://bucket/slipped")
    right, wrong = (Scans(store, "extract", ["mentions"], known({"a": key})) for key in ("right", "wrong"))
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


def test_the_users_files_on_s3_stay(s3):
    store = Store("s3://bucket/shared")
    mine = [f"bucket/shared/{name}" for name in ("items/facts.parquet", "set_aside/a.txt", "report/figures/my.svg")]
    s3.files.pipe(dict.fromkeys(mine, b"mine"))
    store.open("stages")
    for item_id in ("old", "new"):
        store.replace("items", [{"item_id": item_id}])
    for command in ("forget", "compact"):
        main([command, f"store={store.location}"])
    store.require_room_for_tables()
    with store.scratch() as scratch:
        scratch.write_file("a", b"")
        with pytest.raises(ExposureError, match="exists already"):
            scratch.write_file("a", b"")
    report = report_folder(store)
    report.write({"index.html": b"1", "figures/stale.svg": b""})
    report.write({"index.html": b"2"})
    with pytest.raises(ExposureError, match="in the way"):
        report.write({"figures/my.svg": b"3"})
    assert s3.files.cat(mine) == dict.fromkeys(mine, b"mine") and len(s3.files.glob("bucket/shared/items/part-*")) == 1
    assert (report.read("index.html"), report.read("figures/stale.svg")) == (b"2", None)
    assert not s3.files.exists(scratch.location)


def test_a_shard_on_s3_is_read_for_its_checksum_only_after_an_edit(s3, tmp_path, monkeypatch):
    read, real = [], scan_identities.digest_of
    monkeypatch.setattr(scan_identities, "digest_of", lambda uri: read.append(uri) or real(uri))

    def fingerprint(path="s3://bucket/edited"):
        study = Study(load_settings([f"store={tmp_path}/store", f"corpus.path={path}"]))
        return scan_identities.identified(study, study.shards)[0].fingerprint

    content = "".join(json.dumps({"text": each}) + "\n" for each in ("Ulm", "Nothing. " * 9000)).encode()
    s3.files.pipe("bucket/edited/s.jsonl", content)
    (tmp_path / "s.jsonl").write_bytes(content)
    before = fingerprint()
    assert fingerprint() == before and len(read) == 1 and fingerprint(tmp_path / "s.jsonl") == before
    s3.files.pipe("bucket/edited/s.jsonl", content.replace(b"Ulm", b"Ulf"))
    assert fingerprint() != before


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
