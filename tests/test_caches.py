"""A home folder that cannot be written, as in a YARN container. Not even root can make a folder below /dev/null."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from exposure import caches

WHERE = """
import json, exposure.caches, huggingface_hub.constants as hub
print(json.dumps([str(exposure.caches.cache_folder("jars")), hub.HF_HUB_CACHE]))
"""
VARIABLES = ["XDG_CACHE_HOME", "EXPOSURE_CACHE", "HF_HOME", "HF_HUB_CACHE", "TRITON_HOME", "FLASHINFER_WORKSPACE_BASE"]


@pytest.fixture
def homeless(tmp_path, monkeypatch):
    environment = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    monkeypatch.setattr(os, "environ", environment | {"HOME": "/dev/null", "TMPDIR": str(tmp_path)})
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path / f"exposure-cache-{os.getuid()}"


def test_a_new_process_keeps_jars_and_models_in_the_temporary_folder(homeless):
    found = json.loads(subprocess.check_output([sys.executable, "-c", WHERE], env=os.environ))
    assert found == [str(homeless / "exposure/jars"), str(homeless / "huggingface/hub")]


def test_a_home_that_can_be_written_is_used(homeless, tmp_path):
    os.environ["HOME"] = str(tmp_path / "home")
    caches.avoid_an_unwritable_home()
    assert caches.cache_folder("jars") == tmp_path / "home/.cache/exposure/jars" and not homeless.exists()


def test_models_in_a_read_only_home_stay_in_use(homeless, tmp_path, monkeypatch):
    (models := tmp_path / "home/.cache/huggingface").mkdir(parents=True)
    os.environ["HOME"] = str(tmp_path / "home")
    monkeypatch.setattr(os, "access", lambda path, mode: not Path(path).is_relative_to(tmp_path / "home"))
    caches.avoid_an_unwritable_home()
    assert os.environ["HF_HOME"] == str(models) and caches.cache_folder("jars").is_relative_to(homeless)


def test_a_folder_that_others_can_write_is_not_trusted(homeless):
    homeless.mkdir()
    homeless.chmod(0o777)
    caches.avoid_an_unwritable_home()
    assert caches.cache_folder("jars").is_dir() and not any(homeless.iterdir())


def test_a_named_cache_is_never_replaced(homeless):
    os.environ["EXPOSURE_CACHE"] = "/dev/null/mine"
    caches.avoid_an_unwritable_home()
    with pytest.raises(OSError, match=r"/dev/null/mine/jars cannot be written .* EXPOSURE_CACHE"):
        caches.cache_folder("jars")
