"""The labels of the shipped verifier, and the changes that its recipe makes to them."""

import csv
import random
from pathlib import Path

import training.verifier
from exposure.models.relation.query import Example, Query
from training.sources import split_of
from training.verifier.labels import written
from training.verifier.recipe import InventedNames, _with_mentions_swapped


def mentions(example):
    query = example.query
    return tuple(query.passage[slice(*span)] for span in (query.subject, query.object))


def test_no_subject_is_in_two_splits():
    files = Path(training.verifier.__file__).with_name("labels").glob("*.csv")
    rows = [row for file in files for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines())]
    # The subjects of the other languages were split by their English names.
    rows = [row for row in rows if row["corpus"].split("/")[-1] not in ("de", "es", "fr", "zh")]
    assert len(rows) > 25_000 and not [row for row in rows if row["split"] != split_of(row["subject"])]


def test_every_written_passage_has_both_mentions_and_no_mark_left():
    examples = list(written())
    for each in examples:
        each.query.check()
    assert len(examples) > 5000 and not [each for each in examples if "<<" in each.query.passage]


def test_an_invented_name_replaces_the_real_one_in_the_passage_and_in_the_claim():
    text = "Ada Quill left. Quill was Norwegian."
    real = Example(Query(text, (16, 21), (26, 35), ("{subject} | from | {object}",), ("Ada Quill", "Norway")), (True,))
    invented = InventedNames(random.Random(0)).in_place_of_real_ones(real)
    surname, demonym = mentions(invented)
    assert "Quill" not in invented.query.passage and demonym == "Norwegian"
    assert invented.query.names == (f"Ada {surname}", "Norway")


def test_a_namesake_keeps_the_surname_and_states_nothing():
    text = "In Leeds, Mary Quill was born."
    real = Example(Query(text, (10, 20), (3, 8), ("{subject} | born in | {object}",), ("Mary Quill", "Leeds")), (True,))
    namesake = InventedNames(random.Random(0)).of_a_namesake(real)
    assert mentions(namesake) == ("Quill", "Leeds") and "Mary" not in namesake.query.passage
    assert (namesake.query.names, namesake.stated) == (real.query.names, (False,))


def test_swapped_mentions_keep_their_roles():
    real = Example(
        Query("The Varn joins the Ouvel.", (4, 8), (19, 24), ("{subject} | flows into | {object}",)), (True,)
    )
    swapped = _with_mentions_swapped(real)
    assert (swapped.query.passage, swapped.stated) == ("The Ouvel joins the Varn.", (False,))
    assert mentions(swapped) == ("Varn", "Ouvel")
