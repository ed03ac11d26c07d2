"""A fact whose relation has few objects is ranked among others of its object's type."""

import re
from collections import Counter

import pytest
from helpers import catalogue_in, fact

from exposure.items.questions import question_row
from exposure.language import name_lists
from exposure.language.nearby import numbers_near, times_near
from exposure.stages.answer.options import Options


def options_of(*lines, language="en", seed=0, most=100):
    """Gives the options of each fact, which is written as "subject, relation, object, alias..."."""
    cells = [line.split(", ") for line in lines]
    items = [fact(*own[:3], answers=own[2:], object_aliases=own[3:], question=None) for own in cells]
    options = Options(items, catalogue_in(language), 1, most, seed)
    choices = (options.of(question_row(item, "template", "What is it?")) for item in items)
    return [each if isinstance(each, str) else each["options"] for each in choices]


def ever_offered(*lines, language="en"):
    return {name for seed in range(20) for name in options_of(*lines, language=language, seed=seed)[0]}


@pytest.mark.parametrize(
    ("near", "text", "nearest"),
    [
        (times_near, "12 February 1809", ["12 February 1808", "12 February 1810"]),
        (times_near, "1904-02-29", ["1896-02-29", "1908-02-29"]),
        (times_near, "1724年4月22日", ["1723年4月22日", "1725年4月22日"]),
        (times_near, "the 1910s", ["the 1900s", "the 1920s"]),
        (times_near, "2nd century", ["1st century", "3rd century"]),
        (times_near, "1st May", ["2nd May"]),
        (times_near, "2024", ["2023"]),
        (times_near, "1914-18", []),
        (numbers_near, "8,849 m", ["8,407 m", "9,291 m"]),
        (numbers_near, "380000", ["360000", "410000"]),
        (numbers_near, "0.05", ["0.04", "0.06"]),
        (numbers_near, "1250 m", ["1150 m", "1350 m"]),
        (numbers_near, "9", ["8", "10"]),
        (numbers_near, "0", []),
    ],
)
def test_near_dates_and_numbers_are_written_alike(near, text, nearest):
    assert [side[0] for side in near(text) if side] == nearest


@pytest.mark.slow
class TestWithTheLists:
    def test_ten_facts_of_ten_relations(self):
        lines = [
            "Peru, capital, Lima",
            "Emma, author, Jane Austen",
            "Einstein, born in, Ulm",
            "Everest, height, 8849 m",
        ]
        lines += ["Darwin, date of birth, 12 February 1809", "Curie, occupation, physicist", "Louvre, country, France"]
        lines += ["Brazil, official language, Portuguese", "Pichai, employer, Google", "Danube, mouth, Black Sea"]
        found = options_of(*lines)
        assert [len(each) for each in found] == [10] * 10
        assert set(found[0]) <= set(name_lists.capitals(catalogue_in("en").language))
        assert found == options_of(*reversed(lines))[::-1] != options_of(*lines, seed=1)

    def test_enough_objects_of_the_relation_are_the_only_options(self):
        objects = ["Lima", "1809", "nectar", *(f"Town {letter}" for letter in "BCDEFGH")]
        assert options_of(*(f"{n}, likes, {each}" for n, each in enumerate(objects)))[0] == sorted(objects)

    def test_the_relations_objects_come_first_and_then_the_studys(self):
        lines = "Louvre, country, Peru", "Prado, country, Japan", "Bell, visited, Chile", "Tate, holds, Kafka"
        assert options_of(*lines, most=3)[0] == ["Chile", "Japan", "Peru"]

    @pytest.mark.parametrize(
        ("lines", "never"),
        [
            (["Ann, place of birth, Mumbai", "Bob, place of birth, Bombay"], {"Bombay", "Navi Mumbai", "Thāne"}),
            (["Ann, place of birth, Brooklyn"], {"Manhattan", "New York City", "Queens"}),
            (["Germany, shares border with, France"], {"Germany", "Poland", "Switzerland", "Austria"}),
            (["Tate, country, UK"], {"England", "Scotland", "United Kingdom"}),
            (["Louvre, country, France, Italy", "Louvre, lies in, Japan"], {"Italy", "Japan"}),
            (["Switzerland, official language, German"], {"French", "Italian"}),
            (["Ann, occupation, novelist"], {"writer", "poet", "playwright"}),
            (["Ann, educated at, MIT"], {"Massachusetts Institute of Technology"}),
            (["Emma, author, Leo Tolstoi", "Ivan, author, Tolstoi"], {"Leo Tolstoy", "Tolstoi"}),
            (["Ann, date of birth, 12 February 1809", "Bob, date of birth, 1809"], {"1809"}),
        ],
    )
    def test_no_option_is_right_too(self, lines, never):
        offered = ever_offered(*lines)
        assert len(offered) >= 10 and not offered & never

    def test_the_right_option_has_no_telling_place_or_form(self):
        places = Counter(options_of("Ann, date of birth, 1900", seed=seed)[0].index("1900") for seed in range(200))
        assert len(places) == 10 and max(places.values()) < 35
        assert all(each.endswith(" Smith") for each in ever_offered("John Smith, father, Robert Smith"))
        assert all(re.match("[AEIOU][a-z]", each) for each in ever_offered("Ann, occupation, Actor"))

    def test_options_are_in_the_studys_language(self):
        assert "Italien" in ever_offered("Louvre, country, Frankreich", language="de")
        assert "伦敦" in ever_offered("法国, capital, 巴黎", language="zh")
        assert options_of("Kant, occupation, Philosoph", language="de") == ["no_options"]
