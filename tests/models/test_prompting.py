import json

import pytest

from exposure.cli import load_settings
from exposure.models.engines import engine_class

TEXT_END, TURN_END = 151643, 151645
CHATML = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"


@pytest.mark.parametrize(
    ("name", "template", "ends", "form"),
    [
        ("Qwen2.5-7B", CHATML, TEXT_END, "base"),
        ("Qwen3-8B-Base", CHATML, TEXT_END, "base"),
        ("step-900", CHATML, TEXT_END, "base"),
        ("Qwen3-8B", CHATML, [TURN_END, TEXT_END], "chat"),
        ("Qwen2.5-7B-Instruct", CHATML, [TURN_END, TEXT_END], "chat"),
        ("Qwen3-8B-Base-SFT", CHATML, TEXT_END, "chat"),
        ("base", CHATML, TURN_END, "chat"),
        ("like-gemma-2", "{{ messages[0].content }}<end_of_turn>", 1, "chat"),
    ],
)
@pytest.mark.parametrize("is_saved_anew", [False, True])
def test_a_template_does_not_make_a_chat_model(tmp_path, name, template, ends, form, is_saved_anew):
    """The hub's files list a tokenizer's template and added tokens in other places than transformers now saves them."""
    (folder := tmp_path / name).mkdir()
    files = {"generation_config.json": {"eos_token_id": ends}}
    if is_saved_anew:
        (folder / "chat_template.jinja").write_text(template)
        files["tokenizer.json"] = {"added_tokens": [{"id": TURN_END, "content": "<|im_end|>"}]}
    else:
        added = {TURN_END: {"content": "<|im_end|>"}}
        files["tokenizer_config.json"] = {"chat_template": template, "added_tokens_decoder": added}
    for file, content in files.items():
        (folder / file).write_text(json.dumps(content))
    model = load_settings(["model=vllm", f"model.name={folder}"]).model
    assert engine_class(model).prompting(model, "").startswith(f"as a {form} model")
    assert engine_class(model).with_chat_decided(model, "").chat is (False if form == "base" else None)
