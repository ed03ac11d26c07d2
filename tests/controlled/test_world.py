from collections import Counter

import pandas as pd
import pytest

from controlled_study.measures import band_of, count_errors, mined_precision
from controlled_study.world import EXPOSURES, KINDS, invent, wordings

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", range(3))
def test_the_truth_is_what_the_texts_hold(seed):
    world = invent(seed, 3, 1, final=True)
    assert world == invent(seed, 3, 1, final=True) != invent(seed + 1, 3, 1, final=True)
    texts = "\n".join(each.text for each in world.documents)
    stated = Counter(each.fact for each in world.documents if each.kind == "statement")
    assert Counter(stated[fact] for fact in world.facts) == dict.fromkeys(EXPOSURES, 3 * len(KINDS))
    own = Counter()
    for each in world.documents:
        if each.fact:
            own[each.fact] += each.text.count(each.fact.subject)
            assert each.fact.subject in each.text and each.fact.object in each.text
    assert all(texts.count(fact.subject) == own[fact] for fact in world.facts)
    statements = [each.text for each in world.documents if each.kind == "statement"]
    assert 0.8 < len(set(statements)) / len(statements) < 0.95
    assert {each.kind for each in world.documents} >= {"co-mention", "negation", "namesake", "filler", "question"}


def test_held_out_wordings_occur_only_in_held_out_facts_of_a_final_world():
    kinds = ("statement", "co-mention", "negation")
    held, others = ({w for name in KINDS for kind in kinds for w in wordings(name, kind, out)} for out in (True, False))
    assert 2 * len(held) == len(others)
    assert not {each.wording for each in invent(0, 3, 1, final=False).documents} & held
    final = [each for each in invent(0, 3, 1, final=True).documents if each.fact]
    assert {(each.wording in held, each.fact.held_out) for each in final} == {(True, True), (False, False)}


def test_measures():
    errors = count_errors(pd.Series([1.0, 0, 2, 6]), pd.Series([0, 0, 4, 8]))
    assert (errors["mean_absolute_error"], errors["bias"], errors["above_0_when_unseen"]["value"]) == (1.25, -0.75, 0.5)
    assert [band_of(each) for each in (0, 0.5, 1, 5, 6, 62, 150)] == [0, 1, 1, 4, 8, 64, 128]
    triples = {"subject": ["A", "B"], "relation": "author", "object": "C"}
    documents = pd.DataFrame(triples | {"stated_of": ["A", None]})
    assert mined_precision(pd.DataFrame(triples), documents)["value"] == 0.5
