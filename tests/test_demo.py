from collections import Counter

import pytest
from helpers import count, fact

from exposure.cli import load_settings
from exposure.demo.sample import capital_documents, times_stated
from exposure.strata import Strata


def test_every_stratum_above_zero_has_enough_capitals_for_a_point():
    strata = Strata(load_settings().strata)
    sizes = Counter(map(strata.of, times_stated().values()))
    assert len(sizes) == 5 and min(sizes.values()) >= 10


@pytest.mark.slow
def test_each_capital_is_in_as_many_different_documents_as_planned():
    texts, planned = list(capital_documents()), times_stated()
    counts, _ = count([fact(country, "capital", capital) for country, capital in planned], texts)
    assert len(set(texts)) == len(texts)
    assert {names: counts[f"{names[0]}/capital/{names[1]}"][0] for names in planned} == planned
