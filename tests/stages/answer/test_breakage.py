import pytest
from helpers import BASE_MODEL, CHAT_MODEL

from exposure.models.prompts import make_prompt
from exposure.stages.answer.breakage import symptom_of

CAPITALS = {
    "Suriname": "Paramaribo",
    "Japan": "Tokyo",
    "Canada": "Ottawa",
    "Russia": "Moscow",
    "Egypt": "Cairo",
    "Germany": "Berlin",
    "Bhutan": "Thimphu",
    "Spain": "Madrid",
    "Peru": "Lima",
    "Mali": "Bamako",
}
AUTHORS = {
    "Emma": "Jane Austen",
    "Hamlet": "Shakespeare",
    "Oliver Twist": "Dickens",
    "Frankenstein": "Mary Shelley",
    "Ulysses": "James Joyce",
    "Beloved": "Toni Morrison",
    "Dracula": "Bram Stoker",
    "Middlemarch": "George Eliot",
    "Moby-Dick": "Melville",
    "Arrow of God": "Chinua Achebe",
}
QUESTIONS = [
    {"kind": "template", "question": wording.format(subject), "answers": [answer]}
    for wording, facts in (("What is the capital of {}?", CAPITALS), ("Who wrote {}?", AUTHORS))
    for subject, answer in facts.items()
]
RIGHT = [question["answers"][0] for question in QUESTIONS]


def changed(**columns):
    return [question | columns for question in QUESTIONS]


@pytest.mark.parametrize(
    ("replies", "kind"),
    [
        (["", " \n", "...", ":"] * 5, "empty"),
        ([subject[:3] for subject in (*CAPITALS, *AUTHORS)], "empty"),
        (["The", "In the", "B", "There"] * 5, "empty"),
        (["Paris"] * 20, "identical"),
        (["Tokyo"] * 20, "identical"),
        (["I don't know."] * 20, "identical"),
        ([f"{answer} " * 8 for answer in RIGHT], "repeating"),
        (["!" * 32, "ababababababab", "的" * 20, "It is one of the first" + " of the first" * 6] * 5, "repeating"),
        ([""] * 18 + RIGHT[18:], "empty"),
    ],
)
def test_broken_answers(replies, kind):
    assert symptom_of(replies, QUESTIONS).kind == kind


def test_a_mix_is_named_by_its_largest_part_and_gives_every_count():
    symptom = symptom_of(["In " * 9] * 4 + ["Paris"] * 9 + [""] * 6 + [None], QUESTIONS)
    assert symptom == (
        "identical",
        "Of 19 answers, 9 are the same text ('Paris') and 6 are empty or break off before they say anything "
        "and 4 repeat themselves in a loop.",
    )


def test_adversarial_questions_do_not_hide_a_stock_reply():
    assert symptom_of(["Paris"] * 40, QUESTIONS + changed(kind="invented", answers=[])).kind == "identical"


@pytest.mark.parametrize(
    ("replies", "questions"),
    [
        (RIGHT, QUESTIONS),
        (RIGHT[::-1], QUESTIONS),
        ([""] * 17 + RIGHT[17:], QUESTIONS),
        ([""] * 9 + [None] * 11, QUESTIONS),
        ([f"He is in {answer}. " * 5 for answer in RIGHT[::-1]], QUESTIONS),
        (["I don't know."] * 19 + RIGHT[19:], QUESTIONS),
        (["I don't know."] * 20, changed(kind="invented", answers=[])),
        (["No."] * 20, changed(kind="wrong_object")),
        (["Yes"] * 40, changed(answers=["yes"]) + changed(answers=["no"])),
        (["A"] * 40, changed(answers=["B"]) + changed(answers=["C"])),
        (["English"] * 60, changed(answers=["English"]) * 2 + QUESTIONS),
        (["Paris"] * 20, QUESTIONS[:2] * 10),
        ([], []),
    ],
    ids=[
        *("right", "wrong", "not nearly all", "too few", "a base model's habit", "cautious", "invented", "denials"),
        *("yes or no", "options", "one common answer", "many runs of few questions", "none"),
    ],
)
def test_healthy_answers(replies, questions):
    assert symptom_of(replies, questions) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", [CHAT_MODEL, BASE_MODEL])
def test_a_real_model_looks_broken_only_when_it_loses_its_cache(name):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    tokenizer.pad_token = tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    prompts = [make_prompt("answer", question=each["question"], examples="", passages="") for each in QUESTIONS]
    texts = [
        tokenizer.apply_chat_template([{"role": "user", "content": chat}], tokenize=False, add_generation_prompt=True)
        if tokenizer.chat_template
        else plain
        for chat, plain in prompts
    ]
    batch = tokenizer(texts, return_tensors="pt", padding=True)
    healthy = model.generate(**batch, max_new_tokens=24, do_sample=False)[:, batch["input_ids"].shape[1] :]
    broken = healthy[:, :1]
    with torch.inference_mode():
        for _ in range(23):
            broken = torch.cat([broken, model(broken[:, -1:]).logits.argmax(-1)], 1)

    def replies(rows):
        return [text.split(tokenizer.eos_token)[0].split("\n")[0].strip() for text in tokenizer.batch_decode(rows)]

    assert symptom_of(replies(healthy), QUESTIONS) is None
    assert symptom_of(replies(broken), QUESTIONS), replies(broken)
