"""Blank lines, thoughts and characters of several tokens, as a real model writes them."""

import shutil

import pytest
from taught_model import OPENING_TEMPLATE, THOUGHT, teach

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.models.engines import open_engine
from exposure.models.engines.base import Sampling
from exposure.models.prompts import Prompt

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return teach(tmp_path_factory.mktemp("taught"))


def engine_of(folder, *keys):
    return open_engine(load_settings(["model=transformers", f"model.name={folder}", *keys]).model, "")


def prompts(*texts):
    return [Prompt(text, text) for text in texts]


@pytest.mark.parametrize("sampling", [None, Sampling(0.1, 1.0, [1, 2, 3])])
def test_a_base_models_answer_is_its_first_line_with_text(folder, sampling):
    with engine_of(folder, "model.chat=false") as engine:
        blank, in_bytes, thinker = engine.generate(prompts("blank:", "bytes:", "base thinker:"), 12, sampling)
    assert (blank.text, blank.token_ends, len(blank.token_logprobs)) == ("Paris", [1, 2, 3, 4, 5], 5)
    assert (in_bytes.text, in_bytes.token_ends) == ("Łódź", [0, 1, 1, 2, 2, 3, 4, 4])
    assert (thinker.text, thinker.token_ends, thinker.reasoning) == ("True", [4], "so\nso")


def test_blank_lines_count_toward_the_limit(folder):
    with engine_of(folder, "model.chat=false") as engine:
        assert [engine.generate(prompts("blank:"), limit)[0].text for limit in (2, 5)] == ["", "Par"]


def test_a_thought_has_a_budget_of_its_own(folder):
    with engine_of(folder, "model.thinking_tokens=60") as engine:
        italy, endless, quick = engine.generate(prompts("Italy?", "Endless?", "Quick?"), 6)
    assert (italy.text, italy.reasoning, italy.token_ends, italy.error) == ("Rome", THOUGHT, [1, 2, 3, 4], None)
    assert (endless.text, endless.error, endless.reasoning) == (None, "no_answer_after_thinking", "a" * 65)
    assert (quick.text, quick.reasoning) == ("Lima", None)


def test_the_stump_of_an_answer_is_no_wrong_answer(folder):
    with engine_of(folder, f"model.thinking_tokens={len(THOUGHT)}") as engine:
        (italy,) = engine.generate(prompts("Italy?"), 6)
    assert (italy.text, italy.error, italy.reasoning) == (None, "no_answer_after_thinking", THOUGHT)


def test_a_template_may_open_the_thought(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / "chat_template.jinja").write_text(OPENING_TEMPLATE)
    with engine_of(tmp_path, "model.thinking_tokens=60") as engine:
        italy, endless = engine.generate(prompts("Italy?", "Endless?"), 6)
    assert (italy.text, italy.reasoning, endless.error) == ("Rome", THOUGHT, "no_answer_after_thinking")


@pytest.mark.parametrize(("chat", "text", "is_true"), [(True, "Is it?", False), (False, "base thinker:", True)])
def test_true_or_false_is_read_after_the_thought(folder, chat, text, is_true):
    with engine_of(folder, f"model.chat={chat}", "model.thinking_tokens=20") as engine:
        engine.generate(prompts(text), 4)
        (choice,) = engine.choose(prompts(text), "True", "False")
    assert choice.share == pytest.approx(float(is_true), abs=0.01)


def test_a_gpu_that_is_asked_for_must_be_there(folder, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(ExposureError, match="sees no GPU"), engine_of(folder, "model.device=cuda"):
        pass


def test_a_model_that_does_not_fit_the_gpu_runs_on_the_cpu(folder, monkeypatch, capsys):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.mem_get_info", lambda: (1000, 24e9))
    with engine_of(folder) as engine:
        monkeypatch.undo()
        assert engine.generate(prompts("Quick?"), 6)[0].text == "Lima"
    assert "so it runs on the CPU" in capsys.readouterr().err
