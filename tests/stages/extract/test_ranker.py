"""The ranker, and the gate that it is part of. Neither needs a model."""

from collections import Counter

import pyarrow as pa
import pytest
from helpers import CATALOGUE

from exposure.facts.catalogue import Catalogue
from exposure.language.packs import ENGLISH
from exposure.stages.extract.entities import complete
from exposure.stages.extract.gate import Gate
from exposure.stages.extract.patterns import Reading
from exposure.stages.extract.ranker import LEAST_ODDS, Ranker

RANKER = Ranker(CATALOGUE.mined())
UNLISTED = "Ada Quill died, poor and forgotten, in Leeds."


def odds(sentence, relation, ranker=RANKER, catalogue=CATALOGUE):
    found = ranker.ranked(Reading(sentence, complete(sentence), catalogue.terms), [relation], -99)
    return {sentence[each.object.start : each.object.end]: each.odds for each in found}


def passes(text, level):
    return [each.relations for each in Gate(CATALOGUE, level).sentences(pa.array([text]), Counter())]


def test_the_stated_object_ranks_first():
    found = odds("Ada Quill was born in Leeds and later taught in Bristol.", "place of birth")
    assert found["Leeds"] > LEAST_ODDS and found["Leeds"] > found["Bristol"]


def test_a_famous_name_ranks_like_an_invented_one():
    famous, invented = (odds(f"Albert {each} died in Leeds.", "place of death") for each in ("Einstein", "Ulmery"))
    assert famous["Leeds"] == invented["Leeds"]


def test_the_gate_passes_a_wording_that_no_pattern_lists():
    assert passes(UNLISTED, "patterns") == []
    assert "place of death" in passes(UNLISTED, "ranker")[0]


@pytest.mark.parametrize("text", ["It rained all day.", "We asked Ada Quill to bring tea to Tom Noel.", ""])
def test_the_gate_holds_back_what_states_nothing(text):
    assert passes(text, "ranker") == []


def test_a_relation_without_weights_needs_a_cue_beside_the_pair():
    catalogue = Catalogue.load(["medical"], language=ENGLISH)
    ranker = Ranker(catalogue.mined())
    assert odds("Aspirin treats gout.", "treats", ranker, catalogue)["gout"] >= LEAST_ODDS
    assert odds("Aspirin is older than gout.", "treats", ranker, catalogue)["gout"] < LEAST_ODDS


def test_a_citation_gives_no_birth_or_death():
    assert odds("Ada Quill (2011).", "date of birth") == odds("Ada Quill (b. 1950).", "date of death") == {}
    assert odds("The painter Ada Quill (1809-93) left.", "date of birth")["1809"] > LEAST_ODDS
