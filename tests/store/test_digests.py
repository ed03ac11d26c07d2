"""An edited shard is noticed, a copied one is not, and the scans of older releases are checked once."""

import gzip
import json
import os
import random
import shutil
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import WriterProperties, write_deltalake
from helpers import documents_of, write_lines

from exposure.cli import load_settings
from exposure.corpus.files import digest_of
from exposure.identity import Identity
from exposure.store import scan_identities
from exposure.store.migration import keys
from exposure.store.scan_identities import ScanIdentities, edited_since_count, origin_of, unchanged_since_count
from exposure.store.scans import Scans
from exposure.store.study import Study
from exposure.versions import CODE_VERSIONS

pytestmark = pytest.mark.slow

METHOD = Identity({"code version": CODE_VERSIONS["mentions"]})
TEXTS = ["A.", "Einstein was born in Ulm.", *(random.Random(row).randbytes(500).hex() for row in range(200)), "z"]


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus").mkdir()
    return lambda *more: Study(load_settings(["store=store", "corpus.path=corpus", *more]))


def write(folder, kind, texts=TEXTS):
    table, lines = pa.table({"text": texts}), "".join(json.dumps({"text": each}) + "\n" for each in texts).encode()
    if kind == "delta":
        write_deltalake(folder, table, writer_properties=WriterProperties(compression="UNCOMPRESSED"))
    elif kind.startswith("jsonl"):
        (folder / f"s.{kind}").write_bytes(lines if kind == "jsonl" else gzip.compress(lines, 0))
    else:
        pq.write_table(table, folder / "s.parquet", compression=kind)
    return next(file for file in folder.iterdir() if file.is_file())


def edit(file, old=b"Ulm", new=b"Ulf"):
    """Keeps the size, the inode and the time of modification."""
    status, content = file.stat(), file.read_bytes()
    assert old in content
    file.write_bytes(content.replace(old, new, 1))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def identities(study, stage="count"):
    return ScanIdentities(study, stage, METHOD, [each.name for each in study.shards]).keys


@pytest.mark.parametrize("kind", ["none", "snappy", "jsonl", "jsonl.gz", "delta"])
def test_an_edit_changes_the_identity_and_a_copy_does_not(study, tmp_path, kind):
    file = write(tmp_path / "corpus", kind)
    before = identities(study())
    shutil.copytree("corpus", "copied", copy_function=shutil.copy)
    if kind == "jsonl.gz":
        write(tmp_path / "corpus", kind, [each.replace("Ulm", "Ulf") for each in TEXTS])
    else:
        edit(file)
    assert identities(study("corpus.path=copied")) == before != identities(study())


def test_only_a_chosen_file_with_a_new_signature_is_read(study, tmp_path, monkeypatch):
    files, read = [write(tmp_path / "corpus", "none"), write_lines(tmp_path / "corpus/t.jsonl", [{"text": "a"}])], []
    monkeypatch.setattr(scan_identities, "digest_of", lambda uri: read.append(uri[-7:]) or digest_of(uri))
    monkeypatch.setattr(time, "time_ns", lambda: files[0].stat().st_ctime_ns)
    # A file that was written this very moment may be written again with no change of its times.
    for _ in range(2):
        ScanIdentities(study(), "count", METHOD, ["s"])
    assert read == ["parquet"] * 2
    monkeypatch.setattr(time, "time_ns", lambda: 0)
    before = identities(study())
    os.rename("corpus", "moved")
    assert identities(study("corpus.path=moved")) == before and sorted(read[2:]) == ["parquet", "t.jsonl"]


def test_what_trusts_the_scans_of_count_sees_an_edit(study, tmp_path):
    file = write(tmp_path / "corpus", "none")
    known = ScanIdentities(counting := study(), "count", METHOD, ["s"])
    scans = Scans(counting.store, "count", [], known)
    scans.resume()
    scans.commit({"s": {}})

    def seen(now):
        return unchanged_since_count(now, now.shards), [each.name for each in edited_since_count(now, now.shards)]

    assert seen(study()) == ({"s"}, []) and seen(study("corpus.where=text != ''")) == (set(), [])
    edit(file)
    assert seen(study()) == (set(), ["s"])


def mined_by_format_2(study, texts):
    """Stores a scan as that format did, which knew its file only by a sketch."""
    (shard,) = study.shards
    origin = origin_of(shard, METHOD, study.settings.corpus)._replace(digest=None)
    study.identities.note("extract", {"old": origin._asdict()})
    tally = json.dumps({"documents": len(texts), "bytes": sum(map(len, texts))})
    study.store.append("units", [{"stage": "extract", "shard": "s", "unit": "old", "tally": tally}])
    if texts[1:2] == TEXTS[1:2]:
        study.store.append("mentions", [{"shard": "s", "row": 1, "doc_hash": documents_of(texts).hashes()[1]}])
    keys.renew(study.store)


def is_kept(study):
    keys.claim_work(study, ["extract"], {})
    return study.store.read("units")["unit"].to_pylist() == [identities(study, "extract")["s"]]


@pytest.mark.parametrize("kind", ["none", "jsonl"])
def test_a_scan_of_format_2_is_kept_only_for_the_content_that_it_read(study, tmp_path, kind):
    file = write(tmp_path / "corpus", kind)
    mined_by_format_2(study(), TEXTS)
    edit(file)
    assert not is_kept(study())
    edit(file, b"Ulf", b"Ulm")
    assert is_kept(study())
    shutil.copytree("corpus", "copied", copy_function=shutil.copy)
    # The scan noted nothing of this document, so only the digest can show the edit.
    edit(file, TEXTS[5].encode(), TEXTS[5][::-1].encode())
    assert is_kept(study("corpus.path=copied")) and not is_kept(study())


@pytest.mark.parametrize(("kept", "fits"), [(["1200", "600"], True), (["90", "600", "60", "70", ""], False)])
def test_a_scan_of_format_2_is_kept_only_if_its_filter_was_right(study, tmp_path, kept, fits):
    write_lines(tmp_path / "corpus/s.jsonl", [{"text": str(n), "words": n} for n in (90, 1200, 600, 60, 70, "")])
    mined_by_format_2(filtered := study("corpus.where=words >= 500"), kept)
    assert is_kept(filtered) == fits
