"""A home folder that cannot be written, as in a YARN container. Not even root can make a folder below /dev/null."""

import os
import subprocess
import sys
from pathlib import Path

import huggingface_hub.constants
import pytest

from exposure import caches
from exposure.models import hub

IMPORT = """
import os, sys
def state(): return dict(os.environ), list(sys.meta_path), list(sys.path)
before = state()
import exposure, exposure.caches, exposure.models.hub
assert state() == before
"""
VARIABLES = ["XDG_CACHE_HOME", "EXPOSURE_CACHE", "HF_HOME", "HF_HUB_CACHE", "TRITON_HOME", "FLASHINFER_WORKSPACE_BASE"]


@pytest.fixture
def homeless(tmp_path, monkeypatch):
    environment = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    monkeypatch.setattr(os, "environ", environment | {"HOME": "/dev/null", "TMPDIR": str(tmp_path)})
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path / f"exposure-cache-{os.getuid()}"


@pytest.mark.slow
def test_importing_the_package_changes_nothing_in_the_process(homeless):
    subprocess.run([sys.executable, "-c", IMPORT], env=os.environ, check=True)
    assert not homeless.exists()


def test_jars_go_to_the_temporary_folder(homeless):
    assert caches.cache_folder("jars") == homeless / "exposure/jars"


def test_models_come_from_the_temporary_folder_even_if_the_hubs_client_was_imported_before(homeless):
    assert not Path(huggingface_hub.constants.HF_HUB_CACHE).is_relative_to(homeless)
    homeless.mkdir(0o700)
    (snapshot := homeless / "huggingface/hub/models--nobody--model/snapshots" / ("a" * 40)).mkdir(parents=True)
    (snapshot / "config.json").write_text('{"size": 1}')
    assert hub.file_size("nobody/model", "a" * 40, "config.json") == 11
    assert hub.json_file("nobody/model", "a" * 40, "config.json") == {"size": 1}


def test_a_folder_is_filled_again_only_after_a_failure(tmp_path):
    with pytest.raises(ZeroDivisionError):
        caches.made_once(tmp_path / "made", lambda: 1 / 0)
    calls = []
    for _ in range(2):
        caches.made_once(tmp_path / "made", lambda: calls.append(1))
    assert calls == [1]


def test_a_home_that_can_be_written_is_used(homeless, tmp_path):
    os.environ["HOME"] = str(tmp_path / "home")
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
    assert caches.cache_folder("jars").is_dir() and not any(homeless.iterdir())


def test_a_named_cache_is_never_replaced(homeless):
    os.environ["EXPOSURE_CACHE"] = "/dev/null/mine"
    with pytest.raises(OSError, match=r"/dev/null/mine/jars cannot be written .* EXPOSURE_CACHE"):
        caches.cache_folder("jars")
