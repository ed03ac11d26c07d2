import re
from collections import Counter

import numpy as np
import pyarrow as pa
from helpers import count, documents_of, fact, plan_for
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.language.packs import ENGLISH
from exposure.stages.count.counter import CoOccurrences
from exposure.stages.count.folding import FoldedBatch
from exposure.store.bands import MOST_COPIES_PER_PASSAGE

ADA = fact("Ada Quill", "P19", "Leeds")
STATEMENT = "Ada Quill was born in Leeds."
BY_CHANCE = (
    "Ada Quill sent her thanks. The rest of the week was dull and wet, and we stayed in. Trains to Leeds ran late."
)


def band_of(text, item=ADA):
    return count([item], [text])[1][0]["band"]


def test_a_statement_ranks_far_above_a_chance_meeting():
    assert band_of(STATEMENT) >= 6 and band_of(BY_CHANCE) <= 2


def test_a_users_own_relation_is_ranked_by_its_template():
    item = fact("Ada Quill", "mentor", "Tom Reed", templates=["[X] was mentored by [Y]."])
    assert band_of("Ada Quill was mentored by Tom Reed.", item) >= 5
    assert band_of(BY_CHANCE.replace("Leeds", "Tom Reed"), item) <= 2


def test_the_best_passage_is_not_the_closest_pair():
    text = f"Index: Leeds; Ada Quill; York. {'Nothing else. ' * 40}Ada Quill, the poet, was born in Leeds."
    (passage,) = count([ADA], [text])[1]
    assert passage["start"] + passage["subject_start"] == text.rindex("Ada Quill")


def test_the_names_themselves_play_no_part():
    other = fact("Žofie Dvořáková", "P19", "São Paulo")
    for text in (STATEMENT, BY_CHANCE, "In Leeds, Ada Quill grew up."):
        renamed = text.replace("Ada Quill", other["subject"]).replace("Leeds", other["object"])
        assert band_of(renamed, other) == band_of(text)


@settings(max_examples=settings().max_examples // 5)
@given(st.lists(st.text("ab É.,\n😀", max_size=30), min_size=3, max_size=3), st.text("born in é😀", max_size=40))
def test_a_band_does_not_depend_on_the_documents_around_it(parts, neighbour):
    text = "{} Ada Quill {} Leeds {}".format(*parts)
    assert count([ADA], [neighbour, text, neighbour])[1][0]["band"] == band_of(text)


def test_each_band_has_an_exact_count_and_a_sample_of_its_own():
    counter = CoOccurrences(plan_for([ADA])[0], 1200, 5, 0)
    counter.add(documents_of([STATEMENT] * 3 + [f"{BY_CHANCE} And it went on for days: {row}" for row in range(400)]))
    high, low = band_of(STATEMENT), band_of(BY_CHANCE)
    assert {row["band"]: row["documents"] for row in counter.sample.counts().to_pylist()} == {high: 3, low: 400}
    assert Counter(band for table in counter.passages() for band in table["band"].to_pylist()) == {high: 3, low: 5}


def test_copies_do_not_crowd_other_passages_out_of_a_sample_and_are_bounded_themselves():
    def sample(copies):
        counter = CoOccurrences(plan_for([ADA])[0], 1200, 5, 0)
        others = [f"{BY_CHANCE} And it went on for days: {row}" for row in range(3)]
        counter.add(documents_of([BY_CHANCE] * copies + others))
        return Counter(passage for table in counter.passages() for passage in table["passage"].to_pylist())

    assert sorted(sample(400).values()) == [1, 1, 1, 400]
    assert sample(4000).total() == 5 * MOST_COPIES_PER_PASSAGE


@given(st.text("aA .\n", min_size=1, max_size=40), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40))))
def test_sentence_breaks_are_counted_in_spans_that_overlap(text, spans):
    spans = [sorted(min(each, len(text)) for each in span) for span in spans]
    breaks = [found.start() for found in re.finditer(r"(?<!A)\.(?= )|\n", text)]
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T + 1
    found = FoldedBatch(pa.array([text])).sentence_breaks(starts, ends, ENGLISH)
    assert found.tolist() == [sum(start <= each < end for each in breaks) for start, end in spans]
