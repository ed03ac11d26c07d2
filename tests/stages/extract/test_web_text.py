"""Mining from text as the web has it: markup, wrapped lines, quotations, abbreviations, myths and quizzes."""

from collections import Counter

import pyarrow as pa
import pytest
from helpers import CATALOGUE, mine, triples
from hypothesis import given
from hypothesis import strategies as st

from exposure.stages.extract.gate import Gate
from exposure.stages.extract.prose import Prose

BORN = "Ada Quill was born in Leeds."
STATED = {
    "bold and italics": "**Ada Quill** was born in _Leeds_.",
    "bold inside a name": "Ada ***Quill*** was born in `Leeds`.",
    "a link": '[Ada Quill](https://example.org/Ada_(poet) "Poet") was born in [Leeds][2].',
    "a wiki link": "'''Ada Quill''' was born in [[Leeds, England|Leeds]].",
    "an image": f"![A portrait](ada.png) {BORN}",
    "a heading": f"# The life and the work of a poet who is nearly forgotten\n{BORN}",
    "a list": f"* Tea\n* {BORN}\n* Cake",
    "a numbered list": f"1. Tea\n2. {BORN}",
    "a quoted block": "> Ada Quill was\n> born in Leeds.",
    "tags": "<li>Poets</li><li><B>Ada Quill</B> was born in <a href='/x?a=1' class=\"y\">Leeds</a>.</li>",
    "a break tag": f"Famous Poets<br/>{BORN}",
    "entities": "Ada&#160;Quill was born in&nbsp;Leeds&#46;",
    "footnotes": "Ada Quill[a][12] was born[citation needed] in Leeds.[^3] It rained.",
    "a raised footnote": "Ada Quill<sup>[1]</sup> was born in Leeds².",
    "a linked footnote": "Ada Quill[[1]](#note-1) was born in Leeds.",
    "quoted sentences": f'He told us: "It was a cold year. {BORN} Nobody knew why, did they?"',
    "after a quoted question": f"We all asked “Is it far?” {BORN}",
    "a wrapped line": "Ada Quill was born in  \r\n    Leeds.",
    "a wrapped name": "After many years of travel we can say with some confidence that Ada\nQuill was born in Leeds.",
    "a heading without marks": f"Notable People\n{BORN}",
    "a title": "Capt. Ada Quill was born in Leeds.",
    "a fact after a myth": f"Myth: Tom Noel was born in York.\nFact: {BORN}",
    "a true verdict": f"{BORN} That is true.",
    "a sentence after a street": f"We live on Main St. In 1900, {BORN}",
}
UNSTATED = {
    "a label": f"**Myth #2:** {BORN}",
    "a label above": f"## Myth\n\n{BORN}",
    "a verdict after": f"{BORN} That is simply not true.",
    "a verdict below": f"{BORN}\nFalse.",
    "a verdict in brackets": "Ada Quill was born in Leeds (false).",
    "a denial": "At no point was it shown that Ada Quill was born in Leeds.",
    "a denial on the line above": f"The tale is often told in the town, but it is not true that\n{BORN}",
    "a denial in bold": "Ada Quill was **not** born in Leeds.",
    "a question in tags": "<h3>Ada Quill was born in Leeds?</h3>",
    "an option": f"(a) {BORN}\n(b) Ada Quill was born in York.",
    "options with capitals": f"A. {BORN}\nB. Ada Quill was born in York.",
    "a quiz": f"True or false?\n\n1. Tea is green.\n2. {BORN}",
    "a supposition": f"Assume that {BORN}",
    "an invention": f"We invented this one: {BORN}",
}


@pytest.mark.parametrize("kind", STATED)
def test_a_statement_is_found_with_clean_names(kind):
    assert triples(STATED[kind]) == {"Ada Quill|place of birth|Leeds"}
    (row,) = mine(STATED[kind])[0]
    assert (row["subject_text"].split(), row["object_text"]) == (["Ada", "Quill"], "Leeds")


@pytest.mark.parametrize("kind", UNSTATED)
def test_what_the_text_does_not_vouch_for_is_no_fact(kind):
    assert triples(UNSTATED[kind]) == set()


def test_a_myth_is_counted_as_dropped():
    assert mine(UNSTATED["a label"])[1]["dropped_not_asserted"] == 1


@pytest.mark.parametrize("place", ["Ft. Worth", "Mt. Vernon", "St. Albans", "Pt. Pleasant", "Ste. Genevieve"])
def test_an_abbreviation_ends_no_sentence(place):
    assert triples(f"Ada Quill was born in {place}. It rained.") == {f"Ada Quill|place of birth|{place}"}


@pytest.mark.parametrize("text", ["2 < 3 and 5 > 4", "a_b and 2*3", "AT&T; R&D", "Name: Ada\nBorn: Leeds", "x [y z] w"])
def test_text_that_only_looks_like_markup_stays(text):
    assert Prose(text).text == text


def test_offsets_point_into_the_document():
    written = "Ada&nbsp;Quill</b>[1] was born\nin [Leeds](/leeds)."
    text = f"<h1>😀 Poets</h1>\n<p>It *rained*.[2] <b>{written}[3]</p>"
    (sentence,) = Gate(CATALOGUE).sentences(pa.array([text]), Counter())
    assert (sentence.text, sentence.written, sentence.start) == (BORN, written, text.index(written))


MARKUP = "<b> </b> <p> <br> ** _ [ ] ](x) [1] [[ | &amp; &shy; > # - ² 😀 . , in"
PIECES = [*MARKUP.split(), " ", "\n", "\r\n", "7", "8"]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_each_character_of_the_prose_maps_back_in_order(pieces):
    prose = Prose(text := "".join(pieces))
    spans = [prose.span(at, at + 1) for at in range(len(prose.text))]
    assert spans == sorted(spans) and all(0 <= start < end <= len(text) for start, end in spans)
    assert all(text[slice(*span)] == each for each, span in zip(prose.text, spans, strict=True) if each in "78😀.")
