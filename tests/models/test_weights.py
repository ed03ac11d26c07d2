import pytest
from helpers import BASE_MODEL

from exposure.models.hub import revision_of, weights_of

pytestmark = pytest.mark.slow


def test_a_commit_and_its_copy_in_a_folder_have_the_same_weights(tmp_path, monkeypatch):
    from huggingface_hub import hf_hub_download

    commit = revision_of(BASE_MODEL)
    (tmp_path / "model.safetensors").symlink_to(hf_hub_download(BASE_MODEL, "model.safetensors", revision=commit))
    cached = weights_of(BASE_MODEL, commit)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *arguments, **more: None)
    assert cached == weights_of(BASE_MODEL, commit) == weights_of(str(tmp_path), "") is not None
