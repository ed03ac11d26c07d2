"""What is found in documents does not depend on how the reader cut them into batches."""

import random
from collections import Counter
from itertools import pairwise

import pyarrow as pa
import pytest
from helpers import CATALOGUE, documents_of, fact, plan_for

from exposure.language.packs import ENGLISH
from exposure.stages.count.counter import CoOccurrences
from exposure.stages.count.projection import Projection
from exposure.stages.count.queries import make_queries
from exposure.stages.extract.gate import Gate

PARTS = ["Ada Byron", "Byron was born in London.", "London", "born", "She was born in London.", "and so on " * 20, ""]
TEXTS = [" ".join(random.Random(seed).choices(PARTS, k=seed % 6)) for seed in range(120)]
CUTS = [[0, 120], list(range(121)), [0, 1, 2, 37, 38, 90, 120]]


def found_by(counter, cuts):
    hits = [row for a, b in pairwise(cuts) for row in counter.add(documents_of(TEXTS[a:b], a)).to_pylist()]
    passages = sorted((row for table in counter.passages() for row in table.to_pylist()), key=lambda row: row["row"])
    assert passages
    return hits, counter.counts().to_pylist(), passages


@pytest.mark.parametrize("window", [30, None])
def test_facts(window):
    plan, _ = plan_for([fact("Ada Byron", "place of birth", "London")])
    first, *others = (found_by(CoOccurrences(plan, window, 5, 0), cuts) for cuts in CUTS)
    assert others == [first, first]


@pytest.mark.slow
def test_questions():
    asked = {"item_id": "1", "question": "Where was Ada Byron born?", "answers": ["London"]}
    queries, _ = make_queries(pa.Table.from_pylist([asked]), ENGLISH)
    first, *others = (found_by(Projection(queries, 2, 5, 0), cuts) for cuts in CUTS)
    assert others == [first, first]


@pytest.mark.slow
def test_sentences_to_mine():
    def sentences(cuts):
        batches = ((a, Gate(CATALOGUE).sentences(pa.array(TEXTS[a:b]), Counter())) for a, b in pairwise(cuts))
        return [(a + each.document, each.start, each.relations, each.references) for a, own in batches for each in own]

    assert sentences(CUTS[0]) and sentences(CUTS[0]) == sentences(CUTS[2])
