"""The recipe for nanochat, from where transformers' converter leaves off."""

import pytest
from manual import python_block

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.prompts import make_prompt

pytestmark = pytest.mark.slow

RECIPE = python_block("experiments.md", containing="PreTrainedTokenizerFast")
SPECIAL = [f"<|{name}|>" for name in ("bos", "user_start", "user_end", "assistant_start", "assistant_end")]


@pytest.fixture
def model(tmp_path, monkeypatch):
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import NanoChatConfig, NanoChatForCausalLM

    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(["Question: Who? Answer:"], show_progress=False)
    tokenizer.add_special_tokens(SPECIAL)
    sizes = {"hidden_size": 32, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    model = NanoChatForCausalLM(NanoChatConfig(vocab_size=tokenizer.get_vocab_size(), initializer_range=0.3, **sizes))
    model.save_pretrained("nanochat-hf")
    tokenizer.save("nanochat-hf/tokenizer.json")
    exec(RECIPE, {})
    return model.eval()


def engine_with(*keys):
    settings = load_settings(["model=transformers", "model.name=nanochat-hf", *keys]).model
    return open_engine(settings, resolve_revision(settings))


@pytest.mark.parametrize("chat", [True, False])
def test_it_answers_as_a_plain_forward_pass_does(model, chat):
    import torch

    prompts = [make_prompt("answer", question=text, examples="", passages="") for text in ("Who?", "Where is Ulm?")]
    with engine_with(f"model.chat={chat}") as engine:
        answers, inputs = engine.generate(prompts, 5), [engine.encode(each)[1] for each in prompts]
        bos, user, _, assistant, end = engine._tokenizer.convert_tokens_to_ids(SPECIAL)
        assert engine._end_tokens == {end}
    for answer, ids in zip(answers, inputs, strict=True):
        assert ids[0] == bos != ids[1] and (ids[1] == user and ids[-1] == assistant) == chat
        assert answer.token_logprobs
        for logprob in answer.token_logprobs:
            best = model(torch.tensor([ids])).logits[0, -1].log_softmax(-1).max(-1)
            assert logprob == pytest.approx(best.values.item(), abs=1e-3)
            ids.append(best.indices.item())


def test_a_checkpoint_that_lacks_weights_is_refused(model):
    model.save_pretrained("nanochat-hf", state_dict={k: v for k, v in model.state_dict().items() if "fc2" not in k})
    with pytest.raises(ExposureError, match=r"lacks 2 of the weights.*fc2"), engine_with():
        pass
