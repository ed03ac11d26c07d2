from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.language.packs import ENGLISH
from exposure.stages.extract.sentences import sentence_spans

SENTENCES = ["Ada was born in London.", "Dr. Berg left 😀 at once!", "It " + "ran and " * 700 + "fell."]


@settings(max_examples=15)
@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4))
def test_a_very_long_line_has_the_sentences_of_a_short_one(some):
    sentences = some * (50_000 // len(" ".join(some)) + 1)
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text, ENGLISH)] == sentences
