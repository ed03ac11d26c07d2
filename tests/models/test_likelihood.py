"""Statements that share their openings get the log-probabilities that one plain pass over each gives."""

import random

import pytest
from helpers import BASE_MODEL

from exposure.cli import load_settings
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.hub import load_tokenizer, revision_of

pytestmark = pytest.mark.slow

SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


def engine_of(name):
    settings = load_settings(["model=transformers", f"model.name={name}"]).model
    return open_engine(settings, resolve_revision(settings))


def plain_pass(engine, statement):
    import torch

    ids = torch.tensor([engine._tokenizer.eos_token_id, *engine._tokenizer(statement).input_ids])
    with torch.inference_mode():
        return float(engine._model(ids[None]).logits[0, :-1].log_softmax(-1).gather(1, ids[1:, None]).sum())


def test_a_real_model_and_a_statement_that_is_too_long():
    groups = [
        [f"The capital of France is {city}." for city in ("Paris", "Łódź", "New York", "New York City")],
        ["word " * 2000, "Short."],
        [f"{name} wrote Hamlet." for name in ("Shakespeare", "Tolstoy")],
    ]
    with engine_of(BASE_MODEL) as engine:
        capitals, too_long, authors = engine.likelihoods(groups)
        for found, group in ((capitals, groups[0]), (authors, groups[2])):
            assert found.logprobs == pytest.approx([plain_pass(engine, each) for each in group], abs=1e-3)
    assert (too_long.logprobs, too_long.error) == (None, "prompt_too_long")
    assert max(capitals.logprobs) == capitals.logprobs[0]


@pytest.mark.parametrize(
    ("kind", "more", "shares"),
    [
        ("llama", {}, True),
        ("gpt_neox", {}, True),
        ("opt", {"ffn_dim": 64, "word_embed_proj_dim": 32, "init_std": 0.3}, True),
        pytest.param("mistral", {"sliding_window": 4, "num_key_value_heads": 2}, False, id="sliding window"),
        pytest.param(
            "gpt_neo", {"attention_types": [[["global", "local"], 1]], "window_size": 64}, False, id="local layers"
        ),
        pytest.param("falcon", {"alibi": True}, False, id="positions from the mask"),
        pytest.param("mamba", {}, False, id="no attention"),
    ],
)
def test_random_statements_in_any_architecture(tmp_path, kind, more, shares):
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    tokenizer = load_tokenizer(BASE_MODEL, revision_of(BASE_MODEL))
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), initializer_range=0.3, **SIZES | more)
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    # With so few words, statements repeat, start alike, and are each other's openings.
    chance = random.Random(0)
    group = [" ".join(chance.choices("abc", k=chance.randint(1, 9))) for _ in range(120)]
    with engine_of(tmp_path) as engine:
        (found,) = engine.likelihoods([group])
        assert found.logprobs == pytest.approx([plain_pass(engine, each) for each in group], abs=2e-3)
        assert engine._likelihood._shares == shares
