import re

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.commands.grep.strings import searcher_for
from exposure.errors import ExposureError
from exposure.language.packs import ENGLISH


def found_in(texts, strings, match="text", ignore_case=False):
    """The number of occurrences and the first one, by string and document."""
    searcher = searcher_for(strings, match, ignore_case, ENGLISH)
    column = pa.array(["a", *texts], pa.large_string())[1:]
    return {
        (strings[string], document): (count, searcher.first_span(string, column.slice(document, 1)))
        for string, document, count in zip(*(each.tolist() for each in searcher.find(column)), strict=True)
    }


def by_python(texts, patterns, flags):
    return {
        (name, number): (len(matches), matches[0].span())
        for name, pattern in patterns.items()
        for number, text in enumerate(texts)
        if (matches := list(re.finditer(pattern, text, flags)))
    }


@given(
    st.lists(st.text("aAéÉσς. \0", max_size=9), max_size=4),
    st.lists(st.text("aAéΣ. ", min_size=1, max_size=3), min_size=1, max_size=4, unique=True),
    st.booleans(),
)
def test_text_is_counted_as_python_counts_it(texts, strings, ignore_case):
    wanted = by_python(texts, {each: re.escape(each) for each in strings}, re.IGNORECASE * ignore_case)
    assert found_in(texts, strings, "text", ignore_case) == wanted


@settings(max_examples=settings().max_examples // 5)
@given(st.lists(st.text("abAé1 ", max_size=9), max_size=4), st.booleans())
def test_expressions_are_counted_as_python_counts_them(texts, ignore_case):
    patterns = ["^a", r"\ba", "(a|b)+1", "é.", "(?P<x>a)b", "(?P<x>b)a", *(f"b{{{n}}}" for n in range(1, 40))]
    wanted = by_python(texts, dict(zip(patterns, patterns, strict=True)), re.IGNORECASE * ignore_case)
    assert found_in(texts, patterns, "regex", ignore_case) == wanted


@settings(max_examples=settings().max_examples // 5)
@given(st.lists(st.text("awÉéЖ٣_ \xa0\n\x01-", max_size=9), max_size=4), st.booleans())
def test_boundaries_and_classes_hold_in_every_script(texts, ignore_case):
    patterns = [r"\bé", r"ж\b", r"\Bw", r"\b\w+\b", r"\b.+?\b", r"\W\b", r"\W", r"\d", r"\D\s", r"\S{2}", r"[^\W\d_]+"]
    patterns += [r"\b[\s\S]", r"[\w-]{3}", r"(?m)^\b.", r"(?m)\B\W$", r"(?s)\B.\B.", r"\b(?-i:É)|\x01\b", r"(?i:é)É"]
    wanted = by_python(texts, dict(zip(patterns, patterns, strict=True)), re.IGNORECASE * ignore_case)
    assert found_in(texts, patterns, "regex", ignore_case) == wanted


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        (r"\bÉmile\b", "Émilee, «Émile»", "Émile"),
        (r"\bМосква\b", "Москва-река", "Москва"),
        (r"\bZoë\b", "Zoëtrope", None),
        (r"\bZoe\b", "Zoe\u0308", None),
        (r"\b\w+\b", "हिन्दी!", "हिन्दी"),
        (r"\b\Qa.(\E+\pL\p{Greek}[[:digit:]][]x]\x{e9}\141{2}{", "éa.( a.((жλ1]éaa{", "a.((жλ1]éaa{"),
        (r"[\d-z]+", "a٣-z", "٣-z"),
        (r"\\w[\\b]", r"é \wb", r"\wb"),
        (r"(?i)İZMİR(?-i)i", "İzmirİ izmiri", "izmiri"),
        (r"((?i)ß)ß", "ssss SSß", "SSß"),
        (r"(?i)\b[a-z]+ß?\b", "İzmir", "İzmir"),
        (r"(?i)stra.e", "STRAẞE", "STRAẞE"),
        (r"\w{400}", "é" * 401, "é" * 400),
        (r"(\w+\b ?)+$", "é " * 200 + "!", None),
    ],
)
def test_an_expression_keeps_the_syntax_of_re2(pattern, text, found):
    spans = [(count, text[slice(*span)]) for count, span in found_in([text], [pattern], "regex").values()]
    assert spans == ([(1, found)] if found else [])


@pytest.mark.parametrize("match", ["text", "name", "regex"])
@pytest.mark.parametrize(
    "spellings",
    [
        ("İZMİR", "İzmir", "izmir", "IZMIR"),
        ("DİYARBAKIR", "Diyarbakır"),
        ("Maßstab", "MASSSTAB", "MAẞSTAB"),
        ("ΟΔΟΣ", "οδος", "οδοσ"),
        ("Oﬃce", "OFFICE", "ofﬁce"),
        ("\u212aelvin", "kelvin"),
    ],
)
def test_case_is_ignored_in_every_script(match, spellings):
    found = found_in([f"ßİ {each}, {each}" for each in spellings], spellings, match, ignore_case=True)
    assert found == {(one, n): (2, (3, 3 + len(other))) for one in spellings for n, other in enumerate(spellings)}


def test_names_are_found_as_count_finds_them():
    texts = ["An Ulmer in Ulm, and Ulm again", "é KURT GÖDEL"]
    assert found_in(texts, ["Ulm", "Kurt Gödel"], "name") == {
        ("Ulm", 0): (2, (12, 15)),
        ("Kurt Gödel", 1): (1, (2, 12)),
    }


@pytest.mark.parametrize(
    ("string", "match", "problem"),
    [
        ("a)(b", "regex", "not a regular expression"),
        ("(?<=a)b", "regex", "RE2"),
        ("a*", "regex", "everywhere"),
        (r"\b", "regex", "everywhere"),
        ("!!!", "name", "no letter"),
    ],
)
def test_what_cannot_be_searched_for_is_refused(string, match, problem):
    with pytest.raises(ExposureError, match=problem):
        searcher_for([string], match, False, ENGLISH)
