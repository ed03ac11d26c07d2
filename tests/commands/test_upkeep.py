import os
import shutil
import subprocess
import sys
from uuid import uuid4

import pytest
from helpers import BASE_MODEL, fact, write_shard

from exposure.cli import load_settings
from exposure.commands.doctor import check_machine
from exposure.commands.plan import plan_scans
from exposure.commands.upkeep import compact
from exposure.errors import ExposureError
from exposure.store.study import Study
from exposure.store.tables import Store


def test_compact_keeps_every_row_in_fewer_files(tmp_path):
    store = Store(str(tmp_path))
    for stage in "abc":
        store.append("stages", [{"stage": stage}])
    left_by_a_killed_write = tmp_path / "stages" / f"part-00000-{uuid4()}-c000.snappy.parquet"
    shutil.copy(next(tmp_path.glob("stages/*.parquet")), left_by_a_killed_write)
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


@pytest.mark.slow
def test_plan_scales_a_sample_to_the_corpus(tmp_path, capsys):
    def storage(shards):
        for number in range(shards):
            texts = [
                f"{name} was born in Ulm in {1500 + row}. " * 20
                for row, name in enumerate(["Anna Berg", "Karl Roth"] * 9)
            ]
            write_shard(tmp_path / f"{number}.parquet", texts)
        study = Study(load_settings([f"corpus.path={tmp_path}", "tagger=fast"]))
        return plan_scans(study, [fact("Anna Berg", "P19", "Ulm")])

    small, large = storage(1), storage(8)
    assert [row["stage"] for row in large] == [
        "extract",
        "count",
    ] and "The verdicts of verify" in capsys.readouterr().out
    assert all(0 < less["storage_gb"] < more["storage_gb"] for less, more in zip(small, large, strict=True))
    assert 0 < small[0]["core_hours"] < large[0]["core_hours"]


@pytest.mark.slow
def test_what_fetch_stages_is_enough_with_no_network(tmp_path):
    keys = ["items.path=x.csv", "model=transformers", f"model.name={BASE_MODEL}"]
    keys += ["verify.questions=match", "score.judge=rules"]
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path)}
    subprocess.run([sys.executable, "-m", "exposure", "fetch", *keys], env=environment, check=True)
    load = f"from exposure.models import hub; r = hub.revision_of(n := {BASE_MODEL!r}); hub.load_tokenizer(n, r)"
    load += "; print(hub.load_model('AutoModelForCausalLM', n, r).config.model_type)"
    offline = environment | {"HF_HUB_OFFLINE": "1"}
    assert subprocess.check_output([sys.executable, "-c", load], env=offline, text=True) == "gpt2\n"
