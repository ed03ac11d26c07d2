"""A store may be a folder that holds the user's files, and no command deletes or changes one of them."""

import tarfile
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake
from helpers import mark_as_format_2

from exposure.cli import load_settings, main
from exposure.errors import ExposureError
from exposure.items.readers import read_file_rows
from exposure.own_files import LIST, OwnFiles, own_log, write_new
from exposure.stages.checks import require_room
from exposure.store.lease import Lease
from exposure.store.set_aside import SetAside
from exposure.store.study import Study
from exposure.store.tables import Store


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".parquet"):
            pq.write_table(pa.table({"item_id": ["a"], "subject": ["Ulm"]}), folder / name)
        else:
            (folder / name).write_text("mine")
    return contents(folder, names)


def contents(folder, names):
    return {name: (folder / name).read_bytes() for name in names}


def test_compact_and_forget_delete_only_what_exposure_wrote(tmp_path):
    store = Store(str(tmp_path))
    of_spark = f"part-00000-{uuid4()}-c000.snappy.parquet"
    mine = put(tmp_path, "items/facts.csv", "items/notes.txt", "items/old/a.csv", f"items/{of_spark}", ".lock")
    mine |= put(tmp_path, "answers/gpt.jsonl", "answers/gpt.parquet", "set_aside/notes.txt", "set_aside/count-1/a.txt")
    store.open("stages")
    for table, column in (("items", "item_id"), ("answers", "model")):
        store.replace(table, [{column: "old"}])
        store.replace(table, [{column: "new"}])
    (tmp_path / "items/backup.parquet").write_bytes(Path(store.open("items").file_uris()[0]).read_bytes())
    (archived := store.inside("set_aside/old-1")).append("items", [{"item_id": "a"}])
    store.inside("set_aside/count-7").append("hits", [{"shard": "cut short"}])
    with SetAside(store).packing("count", "a reason") as parcel:
        parcel.append("units", [{"shard": "a"}])
    mine |= contents(tmp_path, ["items/backup.parquet"])

    for command in ("forget", "compact"):
        main([command, f"store={tmp_path}"])
        assert contents(tmp_path, mine) == mine and archived.count("items") == 1
    assert [len(list(tmp_path.glob(f"{table}/part-*"))) for table in ("items", "answers")] == [2, 1]
    assert not list(tmp_path.glob("set_aside/count-*/*/")) and store.read("items")["item_id"].to_pylist() == ["new"]


@pytest.mark.parametrize("path", ["items", "items/*.parquet", "items/**"])
def test_a_table_is_not_read_as_the_users_files_that_share_its_folder(tmp_path, path):
    put(tmp_path, f"items/part-00000-{uuid4()}-c000.snappy.parquet")
    for item_id in ("old", "new"):
        Store(str(tmp_path)).replace("items", [{"item_id": item_id}])
    assert [row.required("item_id") for row in read_file_rows("items.path", f"{tmp_path}/{path}")] == ["a"]


@pytest.fixture(params=["local", "memory"])
def location(request, tmp_path):
    return f"{tmp_path}/out [1]" if request.param == "local" else f"memory://{uuid4().hex}"


def test_own_files_are_replaced_and_stale_ones_removed(location):
    own = OwnFiles(location)
    write_new(f"{location}/figures/mine.svg", b"mine")
    own.write({"a": b"1", "figures/stale.svg": b"1"})
    own.write({"b": b"1"}, keep_others=True)
    assert own.names() == {"a", "b", "figures/stale.svg"}
    own.write({"a": b"2"})
    assert [own.read(name) for name in ("a", "b", "figures/stale.svg", "figures/mine.svg")] == [
        b"2",
        None,
        None,
        b"mine",
    ]
    with pytest.raises(ExposureError, match=r"mine\.svg is in the way"):
        own.write({"a": b"3", "figures/mine.svg": b"ours"})
    with pytest.raises(ExposureError, match="exists already"):
        write_new(f"{location}/a", b"4")
    assert (own.read("a"), own.read("figures/mine.svg")) == (b"2", b"mine")


def test_a_file_that_the_user_has_edited_is_the_users(tmp_path):
    (own := OwnFiles(str(tmp_path))).write({"method.tex": b"ours"})
    mine = put(tmp_path, "method.tex")
    with pytest.raises(ExposureError, match="in the way"):
        own.write({"method.tex": b"new"})
    own.write({})
    assert contents(tmp_path, mine) == mine


def test_what_a_kill_left_half_written_is_replaced(tmp_path):
    with (own := OwnFiles(str(tmp_path))).writing(["a", "b"]):
        (tmp_path / "a").write_bytes(b"ha")
        at_the_kill = own.read(LIST)
    (tmp_path / LIST).write_bytes(at_the_kill)
    (tmp_path / "a").write_bytes(b"half")
    own.write({"a": b"whole"})
    assert own.read("a") == b"whole"


@pytest.mark.parametrize("name", ["report/index.html", "report/figures/strata.svg", "report", "scores", "set_aside"])
def test_a_file_in_the_way_is_found_before_the_work(tmp_path, name):
    put(tmp_path, name)
    with pytest.raises(ExposureError, match=f"{tmp_path / name} is in the way"):
        require_room(Study(load_settings([f"store={tmp_path}"])), ["count", "report"])


def test_another_programs_table_is_found_before_the_work(tmp_path):
    write_deltalake(tmp_path / "scores", pa.table({"a": [1]}))
    with pytest.raises(ExposureError, match="another program"):
        require_room(Study(load_settings([f"store={tmp_path}"])), ["count"])


def test_the_users_log_is_not_appended_to(tmp_path):
    mine = put(tmp_path, "spark.log")
    assert own_log(tmp_path) == own_log(tmp_path) == tmp_path / "spark-2.log"
    assert contents(tmp_path, mine) == mine and own_log(tmp_path / "logs").name == "spark.log"


def test_a_lease_removes_only_its_own_files(tmp_path):
    mine = put(tmp_path, "_lease/1")
    for _ in range(20):
        with Lease(str(tmp_path), patience=0.05).held():
            pass
    assert contents(tmp_path, mine) == mine and not (tmp_path / "_lease/2").exists()


@pytest.mark.slow
def test_a_report_with_no_list_of_its_files_is_replaced_around_the_users(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-2.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    report, command = tmp_path / "study/report", ["report", f"store={tmp_path / 'study'}", "report.min_n=1"]
    mine = put(report, "figures/my_figure.svg", "tables/mine.csv", "paper.tex")
    main(command)
    (report / LIST).unlink()
    mark_as_format_2(Store(str(tmp_path / "study")))
    (report / "figures/strata.svg").rename(stale := report / "figures/distractors.svg")
    main(command)
    assert contents(report, mine) == mine and not stale.exists() and (report / "figures/strata.svg").exists()

    (report / LIST).unlink()
    mark_as_format_2(Store(str(tmp_path / "study")))
    mine |= put(report, "index.html")
    with pytest.raises(SystemExit, match=r"index\.html is in the way"):
        main(command)
    assert contents(report, mine) == mine
