"""Which mined facts make a question that a person could answer."""

import pytest
from helpers import CATALOGUE

from exposure.stages.extract.soundness import MinedFact, unsound_because

UNSOUND = {
    "broken_name": [
        ("Notes|author|Ada Quill", "Ada Quill wrote the book Notes and their Uses."),
        ("THIS FINE BOOK|author|Ada Quill", "THIS FINE BOOK was written by Ada Quill."),
        ("Old Kingdoms|publication date|1728", "We read The History of Old Kingdoms (1728)."),
        ("Ben Noel|child|Willard M.", "Ben Noel came with his sons, Willard M. and Tom Noel."),
        ("RenÃ© Noel|place of birth|Leeds", "RenÃ© Noel was born in Leeds."),
        ("Houston|author|Ada Quill", "We read Ada Quill's book, Houston, We Have a Plan."),
        ("Tampa|located in|Fla", "They met in Tampa, Fla."),
        ("Zelden Bureau|inception|1901", "The Harbour Pilots' Zelden Bureau was founded in 1901."),
        ("Ada Quill née Noel|father|Ben Noel", "Ben Noel, the father of Ada Quill née Noel, left."),
        ("Ada Duchess|spouse|Tom Noel", "She married Tom Noel."),
    ],
    "person_not_named_in_full": [("Ada Quill|spouse|Tom", "Ada Quill and her husband Tom left.")],
    "subject_unclear_outside_its_page": [
        ("Institute of Hygiene|inception|1916", "The Institute of Hygiene was founded in 1916."),
        ("Anna|member of|Zelden Harbour Board", "Anna, a member of the Zelden Harbour Board, spoke."),
        ("CBC|inception|1971", "The CBC was founded in 1971."),
        ("Center|inception|1988", "The Center was founded in 1988."),
        ("Ada Quill|occupation|writer", "Ada Quill is a freelance writer and lives with two cats."),
    ],
    "subject_gives_the_answer_away": [
        ("Quill Industries|founded by|Ada Quill", "Quill Industries was founded by Ada Quill."),
        ("Danish Rowing Union|country|Denmark", "The Danish Rowing Union is based in Denmark."),
    ],
    "doubtful": [
        ("Ada Quill|date of birth|1478", "In an article by Ada Quill, Noel was born in 1478."),
        ("Leeds|located in|Bristol", "It is sold in Leeds, Bristol."),
        ("India|capital|Mumbai", "Mumbai is the commercial capital of India."),
        ("Ben Noel|child|Ada Quill", "Ada Quill married Tom Noel, a son of Ben Noel."),
        ("Ben Noel|spouse|Ada Quill", "We met Tom, the son of Ben Noel and Ada Quill."),
        ("Peru|country|Chile", "It grows in Peru, Chile."),
        ("Zelden|publication date|1958", "This was shown by Zelden (1958)."),
        ("Cold War|occupation|writer", "Cold War was a writer."),
    ],
}
SOUND = [
    ("Ada Quill|place of birth|Leeds", "<b>Ada Quill</b>[1] was born in\nLeeds."),
    ("Ada Quill|father|Tom Quill", "Ada Quill's father was Tom Quill."),
    ("Ada Quill|occupation|writer", "Ada Quill is an English writer."),
    ("Hamlet|author|Shakespeare", "Shakespeare wrote the play Hamlet."),
    ("Alien|publication date|1979", "Alien is a 1979 film."),
    ("Microsoft|founded by|Bill Gates", "Bill Gates founded Microsoft."),
    ("Lyon|country|France", "They met in Lyon, France."),
    ("Zorblat Quux|place of birth|Wibbleton", "Zorblat Quux was born in Wibbleton."),
]


def reason(triple, sentence, subject_text=None, score=0.95, extractors=("patterns",)):
    subject, relation, object_ = triple.split("|")
    fact = MinedFact(subject, object_, sentence, subject_text or subject, object_, score, list(extractors))
    return unsound_because(fact, CATALOGUE.relations[relation])


@pytest.mark.parametrize(("expected", "case"), [(name, each) for name, cases in UNSOUND.items() for each in cases])
def test_an_unsound_fact_has_its_reason(expected, case):
    assert reason(*case) == expected


@pytest.mark.parametrize("case", SOUND)
def test_a_sound_fact_is_kept(case):
    assert reason(*case) is None


def test_a_pronoun_is_doubted_only_after_another_name():
    fact = "Ada Quill|place of death|Leeds"
    assert reason(fact, "In 1900 she died in Leeds.", "she") is None
    assert reason(fact, "Anne Noel left, and she died in Leeds.", "she") == "doubtful"


def test_a_fact_that_no_pattern_backs_must_be_surer():
    case = "Ada Quill|place of birth|Leeds", "Ada Quill first saw daylight in Leeds."
    assert reason(*case, score=0.7, extractors=["relation"]) == "doubtful"
    assert reason(*case, score=0.95, extractors=["relation"]) is None
    assert reason(*case, score=0.8, extractors=["patterns", "relation"]) is None
