"""The options and statements of the ranking protocol, and the choice among them."""

import math

import pytest
from helpers import CATALOGUE, fact

from exposure.errors import ExposureError
from exposure.items.questions import question_row
from exposure.models.engines.base import Likelihoods
from exposure.stages.answer.examiner import prompt_of
from exposure.stages.answer.options import Options, compared_for, rank, require_choices, statements_of


def item(subject, object_, relation="capital", **more):
    return fact(subject, relation, object_, **{"answers": [object_], "question": None} | more)


def question_item(answers, options):
    empty = dict.fromkeys(("subject", "relation", "object"))
    return empty | {"item_id": "q", "question": "Which {one}?", "answers": answers, "options": options}


def choice_of(first, *others, kind="template", template=1, most=100):
    options = Options([first, *others], CATALOGUE, template, most, seed=0)
    return options.of(question_row(first, kind, first["question"] or "What is it?"))


def test_a_benchmarks_options_go_into_its_template():
    templates = ["The capital of [X] is [Y] .", "[Y] is the capital of [X]."]
    peru = item("{Peru}", "Lima", templates=templates, options=["Lima", "la Paz"])
    assert statements_of(choice_of(peru)) == ["The capital of {Peru} is Lima.", "The capital of {Peru} is la Paz."]
    assert statements_of(choice_of(peru, template=2))[1] == "La Paz is the capital of {Peru}."
    assert choice_of(peru, template=3) == "no_such_template"


def test_drawn_options_hold_no_second_right_answer():
    bolivia = item("Bolivia", "Sucre", object_aliases=["Chuquisaca"])
    others = [item("Bolivia", "La Paz"), item("A", "Chuquisaca"), item("B", "Lima"), item("C", "LIMA")]
    choice = choice_of(bolivia, *others, item("D", "sucre"), item("Emma", "Austen", "author"), most=2)
    assert (choice["options"], choice["right"]) == (["Lima", "Sucre"], "Sucre")
    assert all("Bolivia" in each for each in statements_of(choice))


def test_many_objects_are_sampled_whatever_the_order_of_the_items():
    first, *others = (item(f"Land {n}", f"Town {n}") for n in range(50))
    choice = choice_of(first, *others, most=5)
    assert len(choice["options"]) == 5 and "Town 0" in choice["options"]
    assert choice == choice_of(first, *reversed(others), most=5)


def test_a_question_is_followed_by_each_option():
    choice = choice_of(question_item(["lima"], ["Quito", "Lima"]), kind="given")
    assert choice["right"] == "Lima"
    assert statements_of(choice) == [f"Question: Which {{one}}?\nAnswer: {each}\n" for each in ("Lima", "Quito")]


@pytest.mark.parametrize(
    ("first", "kind", "reason"),
    [
        (item("bees", "nectar", "feed on"), "template", "no_options"),
        (question_item(["Lima"], None), "given", "no_options"),
        (question_item(["Lima"], ["Quito", "Bern"]), "given", "no_option_is_right"),
        (item("Peru", "Lima", options=["Lima", "Bern"]), "reverse", "kind_has_no_options"),
    ],
)
def test_what_cannot_be_ranked_has_a_reason(first, kind, reason):
    assert choice_of(first, kind=kind) == reason
    with pytest.raises(ExposureError, match=reason):
        require_choices([reason])


class Scripted:
    def __init__(self, *found):
        self.found = found

    def likelihoods(self, groups):
        return list(self.found)


def test_the_likeliest_option_is_the_answer():
    task = {"choice": {"frame": ["It is ", "."], "options": ["a", "b", "c"], "right": "c"}, "passages": []}
    # The sums are so low that their probabilities would be 0 without normalising first.
    sums = [math.log(share) - 2000 for share in (0.1, 0.6, 0.3)]
    engine = Scripted(Likelihoods(sums), Likelihoods([0, math.nan, 0]), Likelihoods(error="prompt_too_long"))
    unranked, ranked, broken, too_long = rank(engine, [task | {"choice": "no_options"}, task, task, task], "default")
    assert (ranked.text, ranked.prompt, ranked.options, ranked.right_rank) == ("b", "It is b.", 3, 2)
    assert (ranked.option_probability, ranked.right_probability) == pytest.approx((0.6, 0.3))
    failures = [(each.text, each.error) for each in (unranked, broken, too_long)]
    assert failures == [(None, "no_options"), (None, "probabilities_not_finite"), (None, "prompt_too_long")]
    assert compared_for(task | {"passages": ["See\nhere."]})[0] == "Passage: See here.\nIt is a."


def test_a_preset_changes_how_passages_are_shown():
    task = {"question": "Who?", "passages": ["It was\nAda."], "choice": choice_of(question_item(["a"], ["a", "b"]))}
    assert set(prompt_of("answer", task, "nanoknow")) == {"Context: It was Ada.\n\nQuestion: Who?\n\nAnswer:"}
    assert compared_for(task, "nanoknow")[0].startswith("Context: It was Ada.\n\n")
