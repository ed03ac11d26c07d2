"""Items are found by words as well as by ids."""

import pytest
from helpers import fact, finder_of

from exposure.errors import ExposureError
from exposure.items.rows import Row

FINDER = finder_of(
    [
        fact("Marie Curie", "place of birth", "Warsaw", item_id="1", answers=["Warsaw"], subject_aliases=["Maria"]),
        fact("Marie Curie", "occupation", "physicist", item_id="2", answers=["physicist"]),
        fact("Côte d’Ivoire", "capital", "Yamoussoukro", item_id="3", answers=["Yamoussoukro"]),
        fact("2", "author", "Nobody", item_id="4", answers=["Nobody"]),
        {"item_id": "5", "question": "Who wrote Emma?", "answers": ["Austen"], "subject_aliases": []},
    ]
)


def rows(*cells):
    return [Row(f"line {number}", {"item_id": cell}) for number, cell in enumerate(cells, 2)]


def test_each_way_to_name_an_item():
    cells = {
        "1.0": "1",
        "maria": "1",
        "marie curie|place of birth|WARSAW": "1",
        "Marie Curie was born in Warsaw": "1",
        "Where was Marie Curie born?": "1",
        "Marie Curie | occupation": "2",
        "2": "2",
        "Co\u0302te d'Ivoire": "3",
        "who wrote  Emma": "5",
    }
    assert FINDER.one_of_each(rows(*cells)) == list(cells.values())


def test_words_that_fit_several_items_are_refused_only_where_one_is_needed():
    assert FINDER.all_of_each(rows("Marie Curie")) == [["1", "2"]]
    listed = r"line 2: 'Marie Curie' fits 2 items: 'Marie Curie \| place of birth \| Warsaw' \(id '1'\), .*physicist"
    with pytest.raises(ExposureError, match=listed):
        FINDER.one_of_each(rows("Marie Curie"))


def test_a_part_of_a_name_serves_a_reader_but_not_a_file():
    assert [FINDER.search(each) for each in ("curie", "Emma", "3", "Paris")] == [["1", "2"], ["5"], ["3"], []]
    with pytest.raises(ExposureError, match=r"line 3: unknown item 'Emma'; did you mean 'Who wrote Emma\?'"):
        FINDER.one_of_each(rows("1", "Emma"))
    with pytest.raises(ExposureError, match="unknown item '9'; give an item's id, subject"):
        FINDER.all_of_each(rows("9"))
