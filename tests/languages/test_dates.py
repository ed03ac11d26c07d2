from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exposure.language import dates


@given(st.dates(date(1000, 1, 1), date(2099, 12, 31)))
def test_every_spelling_is_found_and_means_the_same_day(day):
    for spelling in dates.english_spellings(day.isoformat()):
        assert dates.parse_english(spelling) == day
        assert dates.DATE.search(f"on {spelling}.")[0] == spelling


@pytest.mark.parametrize("text", ["1809", "May 1809", "01/02/1900", "30 February 1900", "Apollo 13"])
def test_no_day(text):
    assert dates.english_spellings(text) == []
