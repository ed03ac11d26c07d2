from fake_server import serve
from helpers import CATALOGUE

from exposure.cli import load_settings
from exposure.items.item import Item, complete_items
from exposure.stages.ask import write_questions
from exposure.store.study import Study

REWRITINGS = {"Peru": "Which city governs Peru?", "Mali": "Is Bamako the capital of Mali?", "Chad": "Which city is it?"}


def test_a_rewriting_that_leaks_the_answer_or_loses_the_subject_is_refused(tmp_path):
    capitals = {"Peru": "Lima", "Mali": "Bamako", "Chad": "N'Djamena"}
    items = [Item(name, name, "capital", city) for name, city in capitals.items()]
    complete_items(items, CATALOGUE)

    def reply(prompt, key):
        return 200, next((text for name, text in REWRITINGS.items() if name in prompt), "yes")

    with serve(reply) as server:
        model = ["ask.model=openai", "ask.model.name=m", f"ask.model.base_url={server.url}"]
        study = Study(load_settings([f"store={tmp_path}", "ask.kinds=simple", "ask.paraphraser=llm", *model]))
        questions, _ = write_questions(study, list(map(vars, items)))
    assert [(each["question"], each["wording"]) for each in questions] == [
        ("Which city governs Peru?", "m"),
        ("Name the capital of Mali.", "v1"),
        ("Name the capital of Chad.", "v1"),
    ]
