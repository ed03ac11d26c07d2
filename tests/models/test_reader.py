"""The shipped answer model as the verifier of questions."""

import pytest

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.language.packs import ENGLISH
from exposure.models.relation.answer_model import load_answer_model
from exposure.models.relation.runtime import load_relation_model
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.reader import Answered

FINAL = "The 1998 Varn Cup was played in Ulmby. In the final, Harlow United beat Quill Town by three goals to one."
# Each passage has its answer, a question that it answers, and a neighbouring one that it does not.
NEIGHBOURS = [
    (FINAL, "Harlow United", "who won the varn cup in 1998", "who won the varn cup in 2002"),
    (FINAL, "Quill Town", "who lost the 1998 varn cup final", "who won the 1998 varn cup final"),
    (
        "Benin is a presidential republic, in which the president is both head of state and head of government.",
        "presidential republic",
        "what is the political system of benin",
        "what is the political system of el salvador",
    ),
    (
        "Die Brücke über die Varn wurde 1887 eröffnet. Entworfen hat sie die Ingenieurin Ada Quill.",
        "1887",
        "Wann wurde die Brücke über die Varn eröffnet?",
        "Wann wurde der Bahnhof von Ulmby eröffnet?",
    ),
    (
        "乌尔梅大学创办于1921年，第一任校长是左瓦斯。",
        "左瓦斯",
        "乌尔梅大学的第一任校长是谁？",
        "北岭中学的现任校长是谁？",
    ),
]


def verdicts(rows):
    claims = [
        Answered(asked, (answer,), text, at := text.index(answer), at + len(answer), ENGLISH)
        for text, answer, asked in rows
    ]
    with Panel.resolve(load_settings([]).verify, has_facts=False, has_questions=True, language=ENGLISH).open() as judge:
        return judge(claims)


@pytest.mark.slow
@pytest.mark.parametrize(("text", "answer", "answered", "neighbour"), NEIGHBOURS)
def test_a_passage_answers_its_own_question_and_not_the_neighbouring_one(text, answer, answered, neighbour):
    own, other = verdicts([(text, answer, answered), (text, answer, neighbour)])
    assert other.score < 0.5 <= own.score


@pytest.mark.slow
def test_a_yes_or_no_question_gets_no_verdict_and_leaves_the_others_theirs():
    first, second = verdicts([("It is a yes.", "yes", "Is it so?"), NEIGHBOURS[0][:3]])
    assert first == (None, "yes_or_no") and second.score >= 0.5


def test_a_model_of_the_other_kind_is_refused():
    with pytest.raises(ExposureError, match="holds a relation model"):
        load_answer_model("shipped")
    with pytest.raises(ExposureError, match="holds an answer model"):
        load_relation_model("answers")


@pytest.mark.parametrize(
    "key", ["verify.questions=reranker", "verify.reranker_model=x", "verify.reader_model=deepset/tinyroberta-squad2"]
)
def test_a_verifier_that_is_gone_gives_the_upgrade_step(key):
    with pytest.raises(ExposureError, match=r"leave (it|the key) out"):
        load_settings([key])
