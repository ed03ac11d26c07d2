import pytest
from helpers import CATALOGUE

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.language.packs import ENGLISH
from exposure.models.engines import engine_identity, open_engine, resolve_revision, vllm_engine
from exposure.models.verifiers.panel import Panel
from exposure.stages.extract.miner import Miner


@pytest.mark.parametrize(
    ("engine", "same", "other"),
    [
        ("transformers", "label=mine batch_size=3 commit_every=9", "dtype=bfloat16"),
        ("vllm", "tensor_parallel_size=2 engines=4 options.gpu_memory_utilization=0.5", "options.quantization=fp8"),
        ("openai", "base_url=http://127.0.0.1:9/v1/ retries=1", "base_url=http://127.0.0.1:8000/other/v1"),
        ("openai", "options.extra_headers.X-Team=blue", "options.top_k=5"),
    ],
)
def test_an_engines_identity_is_what_affects_its_answers(engine, same, other):
    plain, alike, unlike = (
        load_settings([f"model={engine}", *(f"model.{key}" for key in keys.split())]).model
        for keys in ("", same, other)
    )
    before, same, after = (engine_identity("model", each, "r") for each in (plain, alike, unlike))
    assert before.key == same.key != after.key
    assert [key for key in after if after[key] != before.get(key)] == [f"model.{other.partition('=')[0]}"]


def test_each_kind_of_item_has_a_panel_of_its_own():
    settings = load_settings(["verify.questions=llm", "verify.model=openai", "verify.model.name=m"]).verify
    both = Panel.resolve(settings, has_facts=True, has_questions=True, language=ENGLISH)
    assert both.for_facts() == Panel.resolve(settings, has_facts=True, has_questions=False, language=ENGLISH)
    assert both.for_questions() == Panel.resolve(settings, has_facts=False, has_questions=True, language=ENGLISH)
    assert "verify.model.name" in both.for_questions().identity().keys() - both.for_facts().identity().keys()


def test_a_miner_names_the_key_that_differs():
    gated, ungated = (
        Miner.resolve(load_settings(["tagger=fast", f"extract.gate={gate}"]), CATALOGUE) for gate in (True, False)
    )
    assert gated.identity().key != ungated.identity().key
    assert ungated.identity().changes_since(gated.identity()) == ["extract.gate was true and is now false"]


def test_vllm_is_needed_only_to_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(vllm_engine, "find_spec", lambda name: None)
    settings = load_settings(["model=vllm", f"model.name={tmp_path}"]).model
    revision = resolve_revision(settings)
    with (
        pytest.raises(ExposureError, match=r"model=transformers.*score.judge=trained"),
        open_engine(settings, revision),
    ):
        pass
