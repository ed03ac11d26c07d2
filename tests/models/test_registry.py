"""One file and one entry are enough for a new engine, tagger, verifier or extractor."""

from pathlib import Path

import pytest
import yaml
from helpers import ON_CPU, claim, mine, miner_for

from exposure import registry
from exposure.cli import load_settings, main
from exposure.commands.fetch import models_of
from exposure.errors import ExposureError
from exposure.language.packs import ENGLISH
from exposure.models.engines import check_engine, engine_class, engine_identity, open_engine
from exposure.models.engines.vllm_engine import VllmSettings
from exposure.models.prompts import Prompt
from exposure.models.verifiers.panel import Panel
from exposure.settings import Settings


@pytest.fixture(autouse=True)
def entries(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.setitem(registry.ENGINES, "parrot", "plugins:Parrot")
    monkeypatch.setitem(registry.TAGGERS, "list", "plugins:ListTagger")
    near = registry.Member("plugins:NearVerifier", "near_model", {"near_model": "someone/near", "most_gap": 20})
    monkeypatch.setitem(registry.VERIFIERS, "near", near)
    monkeypatch.setitem(registry.EXTRACTORS, "birth", registry.Member("plugins:by_birth"))


def test_an_engine():
    settings = load_settings(["model=parrot", "model.reply=Rome", "model.perches=3", "score.model=parrot"])
    with open_engine(settings.model, "") as engine:
        assert engine.generate([Prompt("Who?", "Who?")], 5)[0].text == "Rome"
    assert (engine_class(settings.model).step, settings.score.model.reply) == (7, "Paris")
    described = engine_identity("model", settings.model, "")
    assert described["model.reply"] == "Rome" and "model.perches" not in described
    assert check_engine(settings.model) == "the server answers"


def test_a_tagger_and_an_extractor():
    keys = ["tagger=list", "tagger.people=Ann Lee", "extract.extractors=birth"]
    (found,), _ = mine("Ann Lee was born in London.", *keys)
    assert (found["subject"], found["relation"], found["object"]) == ("Ann Lee", "place of birth", "London")
    assert found["extractors"] == ["birth"]
    assert miner_for(*keys).identity()["tagger.people"] == "Ann Lee"


def test_a_verifier(tmp_path):
    keys = ["verify.verifiers=near", f"verify.near_model={tmp_path}"]
    wide, narrow = (
        Panel.resolve(load_settings([*keys, *more]).verify, language=ENGLISH) for more in ([], ["verify.most_gap=2"])
    )
    passage = claim("Tom Noel", "place of birth", "Leeds", "Tom Noel was born in Leeds.")
    for panel, score in ((wide, 1), (narrow, 0)):
        with panel.open() as judge:
            assert judge([passage])[0].score == score
    assert wide.identity() != narrow.identity() and narrow.identity()["verify.most_gap"] == 2
    (tmp_path / "model.safetensors").write_text("other weights")
    assert Panel.resolve(wide.settings, language=ENGLISH).identity() != wide.identity()


def test_fetch_and_config_know_them(capsys):
    keys = ["model=parrot", "tagger=list", "verify.verifiers=near", "score.judge=rules", "extract.extractors=patterns"]
    assert models_of(load_settings(keys)) == [("someone/near", None)]
    main(["config", *keys])
    shown = yaml.safe_load(capsys.readouterr().out)
    assert (shown["model"]["reply"], shown["tagger"]["people"], shown["verify"]["most_gap"]) == (
        "Paris",
        "Tom Noel",
        20,
    )


@pytest.mark.slow
def test_doctor_checks_them(tmp_path, capsys):
    keys = ["model=parrot", "tagger=list", "verify.verifiers=near", "verify.questions=match", f"store={tmp_path}"]
    with pytest.raises(SystemExit, match=r"would fail on: verifiers$"):
        main(["doctor", *keys, f"verify.near_model={tmp_path}/missing"])
    assert "ok      model: the server answers" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("model=parot", "model must be one of openai, parrot, transformers, vllm"),
        ("model=parrot model.perches=many", "^model.perches: Input should be a valid integer"),
        ("verify.model=vllm verify.model.engines=0", "^verify.model.engines: Input should be greater than 0"),
        ("verify.most_gap=far", "^verify.most_gap: Input should be a valid integer"),
        ("verify.most_gaps=3", "did you mean verify.most_gap"),
        ("verify.verifiers=reader", "^verify.verifiers.0: Input should be 'llm', 'relation' or 'near'"),
        ("verify.verifiers=cues,nli", "cues is gone, since `relation` does better; leave the key out"),
        ("extract.extractors=patterns,nli", "nli is gone, since `relation` does better; leave the key out"),
        ("extract.nli_model=x", "the key extract.nli_model is gone: `relation` has replaced"),
        ("verify.combine=vote", "the key verify.combine is gone: several verifiers are always joined"),
    ],
)
def test_mistakes_name_the_key(keys, message):
    with pytest.raises(ExposureError, match=message):
        load_settings(keys.split())


def test_settings_survive_a_dump():
    settings = load_settings([*ON_CPU, "model=vllm", "tagger=list", "verify.most_gap=3"])
    assert Settings.model_validate(settings.model_dump() | {"typed": settings.typed}) == settings
    assert isinstance(settings.model, VllmSettings)
