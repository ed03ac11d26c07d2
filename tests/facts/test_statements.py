import re
from collections import Counter

import pyarrow as pa
import pytest
from helpers import CATALOGUE
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.facts.entities import Entity
from exposure.facts.gate import Gate
from exposure.facts.statements import statements

RELATIONS = list(CATALOGUE.relations.values())
TAGS = {
    "PER": "Ada Lovelace|Lord Byron|Anne Milbanke|William King|Lovelace|Mary",
    "LOC": "London|England|France|Spain|Italy|Thames|North Sea",
    "ORG": "Acme|Girton College",
}


def mine(text):
    """Through the real gate, with a tagger that knows the names above."""
    tally, found = Counter(), set()
    for sentence in Gate(RELATIONS).sentences(pa.array([text], pa.large_string()), tally):
        tagged = [
            Entity(*match.span(), tag, 0.99)
            for tag, names in TAGS.items()
            for match in re.finditer(names, sentence.text)
        ]
        for each in statements(sentence.text, tagged, sentence.full_names, RELATIONS, tally):
            found.add(f"{each.subject}|{each.relation}|{each.object}")
    return found, tally


EXAMPLES = {
    "Ada Lovelace was born on December 10, 1815, in London.": [
        "Ada Lovelace|date of birth|10 December 1815",
        "Ada Lovelace|place of birth|London",
    ],
    "Ada Lovelace (1815–1852) was a mathematician.": [
        "Ada Lovelace|date of birth|1815",
        "Ada Lovelace|date of death|1852",
    ],
    "Ada Lovelace was unwell. Lovelace died in London.": ["Ada Lovelace|place of death|London"],
    "William King married Ada Lovelace.": ["Ada Lovelace|spouse|William King"],
    "Ada Lovelace's father, William King, left.": ["Ada Lovelace|father|William King"],
    "Anne Milbanke was the mother of Ada Lovelace.": ["Ada Lovelace|mother|Anne Milbanke"],
    "Ada Lovelace studied logic at Girton College.": ["Ada Lovelace|educated at|Girton College"],
    "London, the capital of England, is large.": ["England|capital|London"],
    "They met in London, England.": ["London|located in|England"],
    "The Thames flows into the North Sea.": ["Thames|mouth|North Sea"],
    "Acme was founded in 1901 by William King.": ["Acme|inception|1901", "Acme|founded by|William King"],
    "Acme is based in London.": ["Acme|headquarters|London"],
    "Ada Lovelace's book “Notes on the Engine” sold well.": ["Notes on the Engine|author|Ada Lovelace"],
    '"Engines" was directed by William King.': ["Engines|director|William King"],
    'William King composed the opera "Ada."': ["Ada|composer|William King"],
}


@pytest.mark.parametrize("text", EXAMPLES)
def test_statements(text):
    assert mine(text)[0] == set(EXAMPLES[text])


def test_every_mined_relation_has_an_example():
    shown = {fact.split("|")[1] for facts in EXAMPLES.values() for fact in facts}
    assert shown == {relation.name for relation in RELATIONS if relation.patterns}


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace was not born in London.",
        "Do you know whether Ada Lovelace was born in London?",
        "If London is the capital of France, I am a fish.",
        "The story that Ada Lovelace was born in France is a myth.",
        "The son of Ada Lovelace was born in London.",
        "Ada Lovelace was born in London's east.",
        "It is sold in France, Spain and Italy.",
        "Mary was born in London.",
        "William King (1830–1837) signed the act.",
    ],
)
def test_no_statement(text):
    assert mine(text)[0] == set()


def test_what_is_dropped_is_counted():
    tally = mine("Mary was born in London. Ada Lovelace was born in London" + " and so on" * 60)[1]
    assert (tally["dropped_person_not_named_in_full"], tally["dropped_sentence_too_long"]) == (1, 1)


@settings(max_examples=20)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=4))
def test_sentence_offsets_are_code_points_of_the_document(noises):
    texts = [f"{noise}\n😀 Well. Ada Lovelace was born in London.\n{noise}" for noise in noises]
    found = list(Gate(RELATIONS).sentences(pa.array(texts, pa.large_string()), Counter()))
    assert [each.document for each in found] == list(range(len(texts)))
    assert all(texts[each.document][each.start :].startswith(each.text) for each in found)
