import pytest

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.stages.doctor import check_machine
from exposure.stages.upkeep import compact
from exposure.store.tables import Store


def test_compact_keeps_every_row_in_fewer_files(tmp_path):
    store = Store(str(tmp_path))
    for stage in "abc":
        store.append("stages", [{"stage": stage}])
    (tmp_path / "stages" / "left-by-a-killed-task.parquet").write_bytes(b"PAR1")
    compact(load_settings([f"store={tmp_path}"]))
    assert sorted(store.read("stages")["stage"].to_pylist()) == ["a", "b", "c"]
    assert len(list((tmp_path / "stages").glob("*.parquet"))) == 1


@pytest.mark.slow
def test_doctor_names_every_fault(tmp_path, capsys):
    (tmp_path / "file").touch()
    keys = [
        f"store={tmp_path / 'file' / 'store'}",
        "model=transformers",
        "model.name=./missing",
        "verify.model=transformers",
    ]
    with pytest.raises(ExposureError, match=r"fail on: model, store$"):
        check_machine(load_settings(keys))
    assert "ok      Java" in capsys.readouterr().out
