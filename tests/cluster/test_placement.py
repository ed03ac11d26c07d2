"""A driver without vLLM. No test here gets as far as calling its master."""

import pytest

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.models.engines import vllm_engine
from exposure.stages.pipeline import run_stage

CLUSTER = "spark.master=spark://127.0.0.1:7077"


class Started(Exception):
    pass


def start(study):
    raise Started


@pytest.mark.parametrize(
    ("stage", "keys", "is_needed"),
    [
        ("answer", CLUSTER, False),
        ("answer", "spark.conf.spark.master=yarn", False),
        ("answer", f"{CLUSTER} answer.runner=local", True),
        ("answer", "spark.master=local[2] answer.runner=spark", True),
        ("answer", "", True),
        ("verify", f"{CLUSTER} verify.verifiers=llm", False),
        ("verify", "verify.verifiers=llm", True),
        ("score", f"{CLUSTER} score.judge=llm", True),
    ],
)
def test_only_a_host_that_runs_the_engine_needs_vllm(tmp_path, monkeypatch, stage, keys, is_needed):
    monkeypatch.setattr(vllm_engine, "find_spec", lambda name: None)
    (tmp_path / "facts.csv").write_text("subject,relation,object\nAda Lovelace,born_in,London\n")
    key = "model" if stage == "answer" else f"{stage}.model"
    given = [f"store={tmp_path}/study", f"items.path={tmp_path}/facts.csv", f"{key}=vllm", f"{key}.name={tmp_path}"]
    with pytest.raises(ExposureError, match="vLLM is not installed") if is_needed else pytest.raises(Started):
        run_stage(stage, load_settings([*given, *keys.split()]), start)
