"""The arrays and the automaton, against regular expressions and nested loops."""

import re
import unicodedata
from collections import Counter, defaultdict
from itertools import product

from helpers import CATALOGUE, documents_of, fact, plan_for
from hypothesis import given
from hypothesis import strategies as st

from exposure.stages.count.counter import CoOccurrences
from exposure.stages.count.pairs import CUE_MARGIN

FACTS = [
    fact("Kansas City", "capital", "Kansas"),
    fact("Kansas", "capital", "Zoë", object_aliases=["Ulm"]),
    fact("Ulm", "capital", "Ulm"),
    fact("Most", "capital", "poet"),
    fact("Ada Byron", "place of birth", "Ulm"),
    fact("Ada Byron", "place of birth", "Kansas City"),
]
PLAN = plan_for(FACTS)[0]
WORDS = [
    "Kansas",
    "KANSAS",
    "kansas",
    "City",
    "Kansas City",
    "Ulm",
    "Ulmer",
    "Zoë",
    "Zoe\u0308",
    "Zoe",
    "ZOË",
]
WORDS += ["Most", "most", "poet", "Poet", "Ada Byron", "Byron", "born", "capital", "é", "x" * 140]
GAPS = [" ", " ", " ", "  ", "\n", "\n\n", "\xa0", ", ", ". ", "’s ", "😀", "\0", ""]
TEXTS = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join), max_size=12).map("".join)


def occurrences(name, text):
    def letter(each):
        if each == " ":
            return r"(?:[ \xa0]+|[ \xa0]*\n[ \xa0]*)"
        forms = {unicodedata.normalize(form, case) for form in ("NFC", "NFD") for case in (each, each.upper())}
        return f"(?:{'|'.join(forms)})"

    pattern = rf"(?<![\w\u0308]){''.join(map(letter, name))}(?![\w\u0308])"
    return {match.span() for match in re.finditer(pattern, text)}


def side(item, role, text):
    spans = {span for name in (item[role], *item[f"{role}_aliases"]) for span in occurrences(name, text)}
    if item[role] == "Ada Byron" and spans:
        for start, end in occurrences("Byron", text):
            before = re.search(r"(?<![\w’])(\w[\w’]+)[ \xa0]$", text[max(start - 40, 0) : start])
            after_a_name = before and before[1][0].isupper() and before[1] != "Most"
            if start >= min(spans)[1] and not after_a_name and not re.match(r"[ \xa0][A-Z]", text[end:]):
                spans.add((start, end))
    return spans


def reference(item, text, window):
    """Whether the text counts for S-O, and for S-R-O."""

    def outside(spans, others):
        return [a for a in spans if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in others)]

    subjects, objects = side(item, "subject", text), side(item, "object", text)
    pairs = [sorted((a, b)) for a in outside(subjects, objects) for b in outside(objects, subjects)]
    pairs = [(a, b) for a, b in pairs if 0 <= b[0] - a[1] <= (len(text) if window is None else window)]
    cues = [start for cue in CATALOGUE.find(item["relation"]).cues for start, _ in occurrences(cue, text)]
    margin = len(text) if window is None else CUE_MARGIN
    return bool(pairs), any(a[0] - margin <= cue < b[1] + margin for a, b in pairs for cue in cues)


def in_parts(texts, cuts, window, size):
    """Each part is a task of its own, and gets its documents two at a time."""
    so, sro, passages = Counter(), Counter(), []
    edges = sorted({0, len(texts), *(cut for cut in cuts if cut < len(texts))})
    for start, end in zip(edges, edges[1:], strict=False):  # noqa: RUF007
        counter = CoOccurrences(PLAN, window, size, 0)
        for first in range(start, end, 2):
            counter.add(documents_of(texts[first : min(first + 2, end)], first))
        for row in counter.counts().to_pylist():
            so[row["item_id"]] += row["lexical_so"]
            sro[row["item_id"]] += row["lexical_sro"]
        passages += [row for table in counter.passages() for row in table.to_pylist()]
    return so, sro, passages


def smallest(passages, size):
    """Each band's documents in the order of their draws, until they have `size` distinct passages."""
    cells = defaultdict(list)
    for row in sorted(passages, key=lambda row: row["draw"]):
        own = cells[row["item_id"], row["band"]]
        own += [row] * (len({(each["passage"], each["other_passages"]) for each in own}) < size)
    return cells


@given(st.lists(TEXTS, min_size=1, max_size=10), st.lists(st.integers(0, 10)), st.sampled_from([1, 8, 200, None]))
def test_counts_and_samples_under_any_partitioning(texts, cuts, window):
    texts = texts + texts[::2]
    so, sro, passages = in_parts(texts, cuts, window, size=2)
    for item in FACTS:
        expected = [sum(column) for column in zip(*(reference(item, text, window) for text in texts), strict=True)]
        assert [so[item["item_id"]], sro[item["item_id"]]] == expected, item["item_id"]

    everything = in_parts(texts, [], window, size=len(texts))[2]
    assert len({(row["item_id"], row["row"]) for row in everything}) == len(everything) >= so.total()
    for item, (row, text) in product(FACTS, enumerate(texts)):
        is_kept = any((each["item_id"], each["row"]) == (item["item_id"], row) for each in everything)
        assert is_kept or not reference(item, text, window)[0]
    assert smallest(passages, 2) == smallest(everything, 2)
    for row in everything:
        text, item = texts[row["row"]], next(each for each in FACTS if each["item_id"] == row["item_id"])
        assert text[row["start"] : row["end"]] == row["passage"]
        for role in ("subject", "object") if row["looseness"] is None else ():
            assert (row["start"] + row[f"{role}_start"], row["start"] + row[f"{role}_end"]) in side(item, role, text)


@given(st.lists(st.text(max_size=30), min_size=1, max_size=4))
def test_any_text_leaves_offsets_right(noise):
    counter = CoOccurrences(PLAN, None, 10, 0)
    counter.add(documents_of([f"{text} Most {text} poet {text}" for text in noise]))
    rows = counter.passages()[0].to_pylist()
    assert len(rows) == len(noise)
    assert {row["passage"][row["object_start"] : row["object_end"]] for row in rows} == {"poet"}


@given(TEXTS, st.sampled_from(["&#{};", "&#x{:x};"]))
def test_character_references_count_as_their_characters(text, form):
    escaped = "".join(form.format(ord(each)) if each in "ëË’\xa0é\u0308" else each for each in text)
    assert in_parts([escaped], [], None, 1)[:2] == in_parts([text], [], None, 1)[:2]


def test_the_sample_is_uniform():
    texts = [f"Most poet {number:04}" for number in range(4000)]
    counter = CoOccurrences(PLAN, None, 400, 0)
    for first in range(0, len(texts), 500):
        counter.add(documents_of(texts[first : first + 500], first))
    quarters = Counter(row // 1000 for table in counter.passages() for row in table["row"].to_pylist())
    assert quarters.total() == 400 and all(70 < quarters[number] < 130 for number in range(4))
