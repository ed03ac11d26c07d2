import pytest

from exposure.cli import load_settings
from exposure.stages.answer.labels import label_of
from exposure.store.tables import Store


@pytest.mark.parametrize(
    ("keys", "revision", "label"),
    [
        ("model=transformers", "commit-1", "m"),
        ("model=transformers model.revision=step2", "commit-2", "m@step2"),
        ("model=transformers", "commit-2, after main moved", "m@commit-2"),
        ("model=vllm", "commit-1", "m"),
        ("model=openai", "", "m"),
        ("model=transformers model.label=mine", "commit-2", "mine"),
    ],
)
def test_only_another_revision_gets_another_label(tmp_path, keys, revision, label):
    store = Store(str(tmp_path))
    store.append("answers", [{"model": "m", "engine": "transformers", "revision": "commit-1"}])
    assert label_of(load_settings([*keys.split(), "model.name=m"]).model, revision, store) == label
