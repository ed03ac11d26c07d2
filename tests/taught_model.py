"""A tiny real model that has learnt a few replies by heart. No published model is both small and a thinker."""

END = "<|endoftext|>"
THOUGHT = "Italy has had three capitals, and the last is"
TEMPLATE = "{{ messages[0].content }}<|reply|>"
OPENING_TEMPLATE = TEMPLATE + "<think>"
# Each token is one byte, apart from the marks and the words True and False.
REPLIES = {
    "blank:": "\n\nParis\nQuestion: more",
    "bytes:": " Łódź\nQuestion: more",
    "base thinker:": "<think>so\nso</think>\nTrue\nQuestion: more",
    "Italy?<|reply|>": f"<think>{THOUGHT}</think>\n\nRome{END}",
    "Is it?<|reply|>": f"<think>hm</think>\n\nFalse{END}",
    "Endless?<|reply|>": "<think>" + "a" * 90,
    "Quick?<|reply|>": f"Lima{END}",
    "Say yes.<|reply|>": f"<think>ok</think>Yes{END}",
}


def teach(folder, template=TEMPLATE):
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    plain = ByteLevelBPETokenizer()
    plain.train_from_iterator([], show_progress=False)
    plain.add_special_tokens([END, "<|reply|>"])
    plain.add_tokens(["<think>", "</think>", "True", "False"])
    plain.save(str(folder / "tokenizer.json"))
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), eos_token=END, pad_token=END)
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    ends = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=512, **sizes, **ends))
    batch = tokenizer([prompt + reply for prompt, reply in REPLIES.items()], padding=True, return_tensors="pt")
    labels = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, -100)
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    # On a busy machine, threads that wait for each other make these tiny steps many times slower.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    for _ in range(150):
        optimiser.zero_grad()
        model(input_ids=batch["input_ids"], labels=labels).loss.backward()
        optimiser.step()
    torch.set_num_threads(threads)
    model.save_pretrained(folder)
    return folder
