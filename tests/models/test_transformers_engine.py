import pytest
from helpers import BASE_MODEL, CHAT_MODEL

from exposure.cli import load_settings
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.engines.base import Sampling, finish
from exposure.models.prompts import make_prompt

QUESTIONS = [
    "What is the capital of France?",
    "Who, of all English playwrights, wrote Hamlet?",
    "word " * 9000,
]


def ask(question):
    return make_prompt("answer", question=question, examples="", passages="")


@pytest.mark.slow
def test_samples_depend_on_their_seed_alone_and_choices_on_the_logits():
    import torch

    settings = load_settings(["model=transformers", f"model.name={BASE_MODEL}"]).model
    prompts = [ask(QUESTIONS[0])] * 3 + [ask(QUESTIONS[1])]
    with open_engine(settings, resolve_revision(settings)) as engine:
        together = [each.text for each in engine.generate(prompts, 6, Sampling(1.0, 0.95, [7, 8, 7, 9]))]
        alone = engine.generate(prompts[:1], 6, Sampling(1.0, 0.95, [8]))[0].text
        narrow, greedy = engine.generate(prompts[:1], 6, Sampling(1.0, 1e-6, [8])), engine.generate(prompts[:1], 6)
        choice = engine.choose(prompts[2:], "True", "False")[0]
        with torch.inference_mode():
            shares = engine._model(torch.tensor([engine.encode(prompts[2])[1]])).logits[0, -1].softmax(-1)
        true, false = (
            sum(
                float(shares[ids[0]])
                for form in forms
                for space in ("", " ")
                if len(ids := engine._tokenizer(space + form).input_ids) == 1
            )
            for forms in (("True", "true", "TRUE"), ("False", "false", "FALSE"))
        )
    assert together[0] == together[2] != together[1] == alone and narrow[0].text == greedy[0].text
    assert choice.share == pytest.approx(true / (true + false), abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("name", [CHAT_MODEL, BASE_MODEL])
def test_a_batch_gives_what_a_plain_forward_pass_gives(name):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    settings = load_settings(["model=transformers", f"model.name={name}"]).model
    with open_engine(settings, resolve_revision(settings)) as engine:
        *answers, too_long = engine.generate([ask(text) for text in QUESTIONS], 12)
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
