"""The gate, the fast tagger and the patterns together, with no model."""

from collections import Counter

import pyarrow as pa
import pytest
from helpers import CATALOGUE, mine, triples
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.commands.validate import CORE_PROPERTIES
from exposure.stages.extract.gate import Gate

ADA = "Ada Lovelace"
EXAMPLES = {
    f"{ADA} was born on December 10, 1815, in London.": [
        f"{ADA}|date of birth|10 December 1815",
        f"{ADA}|place of birth|London",
    ],
    f"{ADA} (1815–1852) was an English mathematician and writer.": [
        f"{ADA}|date of birth|1815",
        f"{ADA}|date of death|1852",
        f"{ADA}|country of citizenship|England",
        f"{ADA}|occupation|mathematician",
        f"{ADA}|occupation|writer",
    ],
    f"{ADA}, the daughter of Lord George Byron and Anne Milbanke, died in London.": [
        f"George Byron|child|{ADA}",
        f"Anne Milbanke|child|{ADA}",
        "Anne Milbanke|spouse|George Byron",
        f"{ADA}|place of death|London",
    ],
    f"Born in Leeds, {ADA} studied logic at Girton College and married William Noel.": [
        f"{ADA}|place of birth|Leeds",
        f"{ADA}|educated at|Girton College",
        f"{ADA}|spouse|William Noel",
    ],
    f"{ADA}'s father, William Noel, left.": [f"{ADA}|father|William Noel"],
    f"Anne Milbanke was the mother of {ADA}.": [f"{ADA}|mother|Anne Milbanke"],
    f"{ADA} and her brother Tom Noel left.": [f"{ADA}|sibling|Tom Noel"],
    "Death in Venice, a novella by Thomas Mann, sold well.": ["Death in Venice|author|Thomas Mann"],
    f"There is no evidence that {ADA} was born in Leeds.": [],
    f"{ADA} converted to Buddhism.": [f"{ADA}|religion|Buddhism"],
    f"We met the tennis player {ADA} and the cellist Tom Noel.": [f"{ADA}|sport|tennis", "Tom Noel|instrument|cello"],
    f"{ADA} worked for Acme Corporation and won the Turing Award.": [
        f"{ADA}|employer|Acme Corporation",
        f"{ADA}|award received|Turing Award",
    ],
    f"{ADA} joined the Green Party.": [f"{ADA}|political party|Green Party"],
    f"{ADA} played for Bristol Rovers.": [f"{ADA}|sports team|Bristol Rovers"],
    f"{ADA} was a fellow of the Royal Society.": [f"{ADA}|member of|Royal Society"],
    "Lima, the capital of Peru, is large.": ["Peru|capital|Lima"],
    "They met in Lyon, France.": ["Lyon|located in|France", "Lyon|country|France"],
    "The Thames flows into the North Sea.": ["Thames|mouth|North Sea"],
    "Peru borders Chile and Bolivia.": ["Chile|shares border with|Peru", "Bolivia|shares border with|Peru"],
    "The official language of Peru is Spanish.": ["Peru|official language|Spanish"],
    "Acme Corporation was founded in 1901 by Tom Noel and is based in Leeds.": [
        "Acme Corporation|inception|1901",
        "Acme Corporation|founded by|Tom Noel",
        "Acme Corporation|headquarters|Leeds",
    ],
    "Acme Ltd is a subsidiary of Omni Group.": ["Acme Ltd|parent organisation|Omni Group"],
    f"{ADA}'s book “Notes on the Engine” sold well.": [f"Notes on the Engine|author|{ADA}"],
    f"Gone to Sea is a 1950 horror film written and directed by {ADA}, starring Tom Noel and Anne Lee.": [
        "Gone to Sea|publication date|1950",
        "Gone to Sea|genre|horror",
        f"Gone to Sea|screenwriter|{ADA}",
        f"Gone to Sea|director|{ADA}",
        "Gone to Sea|cast member|Tom Noel",
        "Gone to Sea|cast member|Anne Lee",
    ],
    'Tom Noel composed the opera "Ada."': ["Ada|composer|Tom Noel"],
    f'"Go On" is a song by {ADA}. It was produced by Tom Noel and released on Acme Records.': [
        f"Go On|performer|{ADA}",
        "Go On|producer|Tom Noel",
        "Go On|record label|Acme Records",
    ],
    "Moon Patrol is a video game developed by Acme Corporation.": ["Moon Patrol|developer|Acme Corporation"],
}


@pytest.mark.parametrize("text", EXAMPLES)
def test_statements(text):
    assert triples(text) == set(EXAMPLES[text])


def test_the_catalogue_mines_forty_relations_and_each_has_an_example():
    shown = {fact.split("|")[1] for facts in EXAMPLES.values() for fact in facts}
    assert shown == {relation.name for relation in CATALOGUE.mined()} and len(shown) >= 40
    assert set(CORE_PROPERTIES) <= {relation.property for relation in CATALOGUE.relations.values()}


@pytest.mark.parametrize(
    "text",
    [
        f"{ADA} was not born in London.",
        f"{ADA} never married Tom Noel.",
        f"Do you know whether {ADA} was born in London?",
        f"Was {ADA} born in London?",
        "If London is the capital of France, I am a fish.",
        f"Had {ADA} been born in Paris, all would differ.",
        f"{ADA} may have been born in Paris.",
        f"The story that {ADA} was born in France is a myth.",
        f"The son of {ADA} was born in London.",
        f"{ADA} was a child when her uncle died in London.",
        f"{ADA} was born in London's east.",
        "It is sold in France, Spain and Italy.",
        "Mary was born in London.",
        "He was born in London.",
        "President Tom Noel (1830–1837) signed the act.",
        "As shown by Smith and Jones (1990), it works.",
    ],
)
def test_no_statement(text):
    assert triples(text) == set()


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Albert Einstein liked to sail. Einstein was born in Ulm.", "Albert Einstein"),
        ("Albert Einstein liked to sail. It was fun. He was born in Ulm.", "Albert Einstein"),
        ("Albert Einstein liked to sail.\n\nIn 1879, he was born in Ulm.", "Albert Einstein"),
        ("Albert Einstein met Marie Curie. Marie Curie smiled. He was born in Ulm.", "Albert Einstein"),
        ("Albert Einstein sailed. Niels Bohr rowed. He was born in Ulm.", "Niels Bohr"),
        ("Albert Einstein sailed. His father sold beds. He was born in Ulm.", None),
        ("Albert Einstein sailed. She was born in Ulm.", None),
        ("A word. " * 50 + "We saw Anne Noel and Tom Noel. Noel was born in Ulm.", None),
    ],
)
def test_who_is_meant(text, subject):
    assert triples(text) == ({f"{subject}|place of birth|Ulm"} if subject else set())


@pytest.mark.parametrize(
    "texts",
    [
        [f"{ADA} was born in the U.S.", f"{ADA} was born in the United States.", f"{ADA} was born in the USA."],
        [f"{ADA} was born on Dec. 10, 1815.", f"{ADA} was born on 10th December 1815."],
        [f"{ADA} married Tom Noel.", f"Tom Noel married {ADA}."],
        [f"{ADA}'s father was Tom Noel.", f"Tom Noel's daughter {ADA} left."],
        ["Anne O’Neil was born in Cork.", "Anne O'Neil was born in Cork."],
    ],
)
def test_wordings_that_meet_in_one_fact(texts):
    found = [mine(text)[0] for text in texts]
    assert all(len(each) == 1 for each in found)
    assert len({each[0]["fact_id"] for each in found}) == 1


def test_an_alias_table(tmp_path):
    (file := tmp_path / "aliases.csv").write_text("name,alias\nMark Twain,Samuel Clemens|Sam Clemens\nMumbai,Bombay\n")
    assert triples("Sam Clemens died in Bombay.", f"extract.aliases={file}") == {"Mark Twain|place of death|Mumbai"}


def test_the_medical_pack():
    text = "Acetylsalicylic acid is used to treat migraines and gout. TB is caused by Mycobacterium tuberculosis."
    assert triples(text + " Aspirin does not treat malaria.", "relations=medical") == {
        "aspirin|treats|migraine",
        "aspirin|treats|gout",
        "tuberculosis|caused by|Mycobacterium tuberculosis",
    }


def test_a_long_sentence_is_read_to_its_end_or_counted():
    long = "It rained and " * 100 + f"{ADA} was born in London."
    assert triples(long) == {f"{ADA}|place of birth|London"}
    tally = mine("Mary was born in London.\n" + "It rained and " * 200 + long)[1]
    assert (tally["dropped_person_not_named_in_full"], tally["dropped_sentence_too_long"]) == (1, 1)


@settings(max_examples=settings().max_examples // 5)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=4))
def test_sentence_offsets_are_code_points_of_the_document(noises):
    texts = [f"{noise}\n😀 Well. {ADA} was born in London.\n{noise}" for noise in noises]
    found = list(Gate(CATALOGUE).sentences(pa.array(texts, pa.large_string()), Counter()))
    assert [each.document for each in found] == list(range(len(texts)))
    assert all(texts[each.document][each.start :].startswith(each.text) for each in found)


PIECES = [*" ".join(EXAMPLES).split(), "(", ")", '"', "😀", "\ue010", "He", "its", "\n", "The", ",", "\xa0", "&", "de"]


@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=40))
def test_any_jumble_gives_names_that_are_in_the_text(words):
    text = " ".join(words)
    for row in mine(text, "extract.gate=false")[0]:
        assert row["subject_text"] in text and row["object_text"] in text and row["subject"] and row["object"]
