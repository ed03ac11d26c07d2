"""The parts of the images' scripts that the test cluster does not reach."""

import json
import os
import subprocess

import pytest
from machines import CHECKOUT, ENTRYPOINT, free_ports

pytestmark = pytest.mark.cluster


def test_a_kubernetes_executor_gets_as_far_as_calling_its_driver(installed):
    (port,) = free_ports(1)
    given = {
        "DRIVER_URL": f"spark://CoarseGrainedScheduler@127.0.0.1:{port}",
        "JAVA_OPT_0": "-Dspark.rpc.io.maxRetries=0",
        "EXECUTOR_MEMORY": "512m",
        "EXECUTOR_POD_IP": "127.0.0.1",
    } | dict.fromkeys(
        ["EXECUTOR_ID", "EXECUTOR_CORES", "APPLICATION_ID", "RESOURCE_PROFILE_ID", "EXECUTOR_POD_NAME"], "1"
    )
    environment = installed | {f"SPARK_{name}": value for name, value in given.items()}
    result = subprocess.run([ENTRYPOINT, "executor"], env=environment, capture_output=True, text=True, timeout=120)
    assert f"Failed to connect to /127.0.0.1:{port}" in result.stderr


def test_gpus_are_listed_as_spark_reads_them(tmp_path):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\nprintf 'WARNING: infoROM is corrupted\\n0\\n1\\n'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    listed = subprocess.check_output([CHECKOUT / "docker" / "find-gpus.sh"], env=environment)
    assert json.loads(listed) == {"name": "gpu", "addresses": ["0", "1"]}
