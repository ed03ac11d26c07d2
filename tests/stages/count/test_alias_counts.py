"""What an alias adds, against counting again without it."""

from collections import Counter

import pytest
from helpers import count, documents_of, fact, plan_for
from hypothesis import given
from hypothesis import strategies as st

from exposure.stages.count.counter import CoOccurrences

FACTS = [
    fact("Austria", "capital", "Vienna", object_aliases=["Wien", "Vienna, Austria", "capital city", "at"]),
    fact("Ada Byron", "place of birth", "Vienna", subject_aliases=["Ada King", "Ada Byron"], object_aliases=["Wien"]),
    fact("Wien", "capital", "Austria", subject_aliases=["Vienna"], object_aliases=["Vienna"]),
    fact("Ada Byron", "date of birth", "1815", object_aliases=["1815-12-10", "10 December 1815"]),
    fact("Austria", "capital", "Wien"),
]
WORDS = ["Austria", "Vienna", "Wien", "WIEN", "capital", "capital city", "Ada Byron", "Ada King", "Byron", "born", "at"]
WORDS += ["December 10, 1815", "1815", "x" * 140]
TEXTS = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", ", ", ". "])).map("".join), max_size=10)


def without(item, role, alias):
    roles = [role] if role else ["subject", "object"]
    kept = {f"{each}_aliases": [a for a in item[f"{each}_aliases"] if role and a != alias] for each in roles}
    return item | kept | {"item_id": repr((item["item_id"], role, alias))}


TRIALS = [
    (item, role, alias)
    for item in FACTS
    for role, alias in [(None, None), *((role, a) for role in ("subject", "object") for a in item[f"{role}_aliases"])]
]
PLAN, SHORTENED = plan_for(FACTS)[0], plan_for([without(*trial) for trial in TRIALS])[0]


def added(plan, texts, window=1200):
    counter = CoOccurrences(plan, window, 1, 0)
    for first in range(0, len(texts), 3):
        counter.add(documents_of(texts[first : first + 3], first))
    rows = {(row["item_id"], row["role"], row["alias"]): row for row in counter.aliases.counts().to_pylist()}
    return {key: (row["documents"], row["added_so"], row["added_sro"]) for key, row in rows.items()}, counter


def totals(counter, column):
    return Counter({row["item_id"]: row[column] for row in counter.counts().to_pylist()})


@pytest.mark.slow
@given(st.lists(TEXTS.map("".join), min_size=1, max_size=6), st.sampled_from([2, 12, 200, None]))
def test_an_alias_adds_what_a_count_without_it_loses(texts, window):
    (rows, whole), shortened = added(PLAN, texts, window), added(SHORTENED, texts, window)[1]
    for place, column in enumerate(("lexical_so", "lexical_sro"), 1):
        before, after = totals(whole, column), totals(shortened, column)
        for item, role, alias in TRIALS:
            key = item["item_id"], role, alias
            assert rows.get(key, (0, 0, 0))[place] == before[item["item_id"]] - after[repr(key)], key
    for item in FACTS[:-1]:
        assert rows.get((item["item_id"], None, None), (0,))[0] == totals(whole, "lexical_so")[item["item_id"]]


def by_alias(item, texts):
    return {alias: sums for (_, _, alias), sums in added(plan_for([item])[0], texts)[0].items()}


def test_a_document_that_another_name_also_finds_is_not_added():
    item = fact("Austria", "capital", "Vienna", object_aliases=["Wien", "Vindobona", "Bécs"])
    texts = ["Austria's capital is Wien", "Wien or Vienna, in Austria", "Wien or Vindobona, in Austria", "Wien"]
    assert by_alias(item, texts) == {"Wien": (3, 1, 1), "Vindobona": (1, 0, 0), None: (3, 2, 1)}


def test_an_alias_that_swallows_the_other_name_takes_documents_away():
    item = fact("Austria", "capital", "Vienna", object_aliases=["Vienna, Austria"])
    assert count([item], ["Vienna, Austria"])[0] == {}
    assert by_alias(item, ["Vienna, Austria"]) == {"Vienna, Austria": (0, -1, 0), None: (0, -1, 0)}


def test_a_bare_surname_is_owed_to_the_alias_that_named_the_person():
    item = fact("Ada Byron", "place of birth", "London", subject_aliases=["Ada King"])
    assert by_alias(item, [f"Ada King. {'x ' * 900}. Byron was born in London."])["Ada King"] == (1, 1, 1)


def test_a_fact_with_no_usable_alias_has_no_rows():
    assert by_alias(fact("Austria", "capital", "Vienna", subject_aliases=["at"]), ["Vienna, Austria at"]) == {}
