import pytest
from helpers import BASE_MODEL, CHAT_MODEL

from exposure.cli import load_settings
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.engines.base import finish
from exposure.quiz.prompts import make_prompt

QUESTIONS = [
    "What is the capital of France?",
    "Who, of all English playwrights, wrote Hamlet?",
    "word " * 9000,
]


@pytest.mark.slow
@pytest.mark.parametrize("name", [CHAT_MODEL, BASE_MODEL])
def test_a_batch_gives_what_a_plain_forward_pass_gives(name):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    settings = load_settings(["model=transformers", f"model.name={name}"]).model
    with open_engine(settings, resolve_revision(settings)) as engine:
        *answers, too_long = engine.generate([make_prompt("closed_book", question=text) for text in QUESTIONS], 12)
    assert (too_long.text, too_long.error) == (None, "prompt_too_long")
    assert ("<|im_start|>" in answers[0].prompt) == (name == CHAT_MODEL)

    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForCausalLM.from_pretrained(name, dtype="float32"),
    )
    for answer in answers:
        ids, expected = tokenizer(answer.prompt, add_special_tokens=False)["input_ids"], []
        for _ in answer.token_logprobs:
            with torch.inference_mode():
                best = model(torch.tensor([ids])).logits[0, -1].log_softmax(-1).max(-1)
            ids.append(best.indices.item())
            expected.append(best.values.item())
        assert answer.text and answer.text == tokenizer.decode(ids[-len(expected) :]).strip()
        assert answer.token_logprobs == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [([" Ulm", "\n", "Q"], ("Ulm", [-1])), ([" Ulm", ".\n"], ("Ulm.", [-1, -2])), (["\n"], ("", []))],
)
def test_a_base_model_stops_at_the_end_of_its_line(pieces, expected):
    found = finish("", "".join(pieces), pieces, [-1, -2, -3][: len(pieces)], one_line=True)
    assert (found.text, found.token_logprobs) == expected
