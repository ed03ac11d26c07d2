"""The cheap tests that come before costly ones must lose nothing. Each is compared with the path that has no test."""

import random
import re
from collections import Counter
from itertools import compress

import pyarrow as pa
import pyarrow.compute as pc
import pytest
import sentencex
from helpers import CATALOGUE
from hypothesis import settings

from exposure.facts import capitals
from exposure.language import dates
from exposure.stages.extract import patterns, prefilters, sentences
from exposure.stages.extract.gate import Gate
from exposure.stages.extract.prefilters import Shortlist, Triggers
from exposure.stages.extract.sentences import statement_spans

STATED = [
    "Ada Quill (1901–1980) was born in Leeds, England.",
    "Ada Quill was born (as all say) on 22nd of September, 1901.",
    "His father was Tom van der Noel, and her brother, Ben d'Arcy, died in Ft. Worth.",
    "It is a village in Peru.",
    "Its capital is Lima.",
    "Zembla is a country whose capital is Onhava.",
    "Onhava is a city in the republic of Zembla.",
    "Ada Quill is a French poet and violinist.",
    "French novelist Omar al-Kindi won the Booker Prize.",
    "Ben Noel joined the band Glass Owls and attended Leeds University.",
    "Ada Quill’s novel “Salt Roads” was published in 1950.",
    'The album "Cold Tea" was recorded by Ben Noel.',
    "Ben Noel joined the Labour Party and converted to Islam.",
    "The Aire River flows into the North Sea.",
    "Quill Bank of the North was founded in 1890 by Ada Quill.",
    "Which of these is a made-up story?",
    "Let us ſuppose, or aſſume that Ada Quill married Ben Noel.",
]
TRIES = settings().max_examples
MARKS = '( ) () (so) , . ! ” “ " ’s - of the van Dr. 1999 It his Her The İ é \ue010'
NOISE = [*MARKS.split(), "\n", "\xa0", "\r", ""]


def scrambled(seed, count):
    """Sentences that state facts, of which most have words added, dropped, recased or run together."""
    chance = random.Random(seed)
    for _ in range(count):
        words = " ".join(chance.choices(STATED, k=chance.randint(1, 3))).split(" ")
        for _ in range(chance.randint(0, 5)):
            at, noise = chance.randrange(len(words)), chance.choice(NOISE)
            word, cut = words[at], chance.randint(0, len(words[at]))
            changes = f"{word} {noise}", noise, word[:cut] + noise + word[cut:], word.upper(), word.title()
            words[at] = chance.choice(changes)
        yield " ".join(words)


class UnfilteredGate(Gate):
    def _triggered(self, documents):
        found = [(number, a, text[a:b]) for number, text in enumerate(documents) for a, b in statement_spans(text)]
        texts = pa.array([each[2] for each in found])
        columns = [pc.match_substring_regex(texts, each).to_pylist() for each in self._triggers._exact]
        for place, *flags in zip(found, *columns, strict=True):
            if any(flags):
                yield *place, list(compress(self._relations, flags))


@pytest.mark.parametrize("level", ["patterns", "ranker", "cues", "none"])
def test_the_gate_passes_what_it_would_without_prefilters(level, monkeypatch):
    texts = pa.array(["", *scrambled(1, 10 * TRIES if level == "patterns" else TRIES), ""])
    tally, expected_tally = Counter(), Counter()
    found = list(Gate(CATALOGUE, level).sentences(texts, tally))
    monkeypatch.setattr(Shortlist, "of", lambda _, text, relations, __: [(each, each.patterns) for each in relations])
    monkeypatch.setattr(patterns, "_telltales", lambda _: ("",))
    monkeypatch.setattr(sentences, "_is_in", lambda text, expression: expression.search(text))
    assert found == list(UnfilteredGate(CATALOGUE, level).sentences(texts, expected_tally))
    assert tally == expected_tally and len(found) > TRIES / 2


@pytest.mark.parametrize("level", ["patterns", "none"])
@pytest.mark.parametrize("texts", [[], [""], ["\n", " "]])
def test_a_batch_without_text_has_no_sentences(level, texts):
    assert not list(Gate(CATALOGUE, level).sentences(pa.array(texts, pa.large_string()), Counter()))


@pytest.mark.parametrize(
    "trigger",
    [
        r"^Ada",
        r"\AAda.{0,20}Leeds\.\z",
        r"Leeds\.$",
        r"[^$]born",
        r"[[:upper:]]da was",
        r"\p{Lu}da",
        r"\p{^Greek}da",
        r"\Qin Leeds.\E",
        r"(?i)BORN",
        r"was (?i:BORN)",
        r"[]^A]da",
        r"\x{41}da",
        r"(?:nowhere)?",
    ],
)
def test_a_users_trigger_finds_its_sentence_in_the_middle_of_a_line(trigger):
    sentence, triggers = "Ada was born in Leeds.", Triggers([[trigger]])
    possible = triggers.in_lines([f"It rained. {sentence} It snowed."])
    assert triggers.in_sentences(pa.array([sentence]), possible).all()


ATOMS = [
    *("a", "b", "ab", "cab", "ab?", "ab*?", "c+", "a{0}", "a{,2}", "(a|bc)", ".", r"\w", r"\x61", r"\ ", r"\b", "^"),
    *("[ab]", "[^a]", "[a-c]", "[]a]", "[^]a]", r"[\]a-]", r"[\sa]", "[(|]", "(?=a)", "(?<!b)", "(?i:A)", "(?#c)"),
]


def expression(chance, depth):
    if not depth:
        return chance.choice(ATOMS)
    parts = [expression(chance, depth - 1) for _ in range(chance.randint(1, 3))]
    return f"(?:{chance.choice(['', '', '|']).join(parts)}){chance.choice(['', '', '', '?', '{0,2}', '{1,2}', '{2}'])}"


def test_every_match_holds_the_strings_that_its_expression_needs():
    chance, tested = random.Random(2), 0
    for _ in range(7 * TRIES):
        source = expression(chance, 2)
        for found in re.finditer(source, "".join(chance.choices("aabbc ", k=40))):
            for choice in prefilters.needed(source):
                tested += 1
                assert any(each in found[0] for each in choice), source
    assert tested > 2 * TRIES


def test_shortcuts_to_names_dates_and_sentence_ends_change_nothing(monkeypatch):
    texts = list(scrambled(3, 7 * TRIES))
    names = list(map(capitals.find_names, texts))
    monkeypatch.setattr(capitals, "_RUN_AT_A_CAPITAL", capitals._ANY_RUN)
    for text, found in zip(texts, names, strict=True):
        assert found == capitals.find_names(text)
        for name in found:
            if " " in text[name.start : name.end]:
                inside = (at for at in range(name.start, name.end) if not text[at].isspace())
                assert all(capitals.may_be_in_a_longer_name(text, at) for at in inside), text
        assert [each.span() for each in dates.find_dates(text)] == [each.span() for each in dates.DATE.finditer(text)]
        for line in text.split("\n"):
            boundaries = sentencex.get_sentence_boundaries("en", line)
            assert sentences._ends_in(line, "en") == [each["end_index"] for each in boundaries]
