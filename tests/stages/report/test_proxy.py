"""The report's sentences are the same for every `corpus.role`, so none may say that the model read the text."""

import re
from types import SimpleNamespace

from exposure.stages.report.sections import parts_of
from exposure.stages.report.sections.asking import reading_note
from exposure.stages.report.sections.counting import cropping
from exposure.stages.report.sections.mixture import shares_in_words
from exposure.store.readings import Reading

CLAIMS = re.compile(r"\b(was|have|had|m) read\b|seen\b")


def test_a_mixtures_finding():
    part = {"corpus": "web", "share_of_text": 0.25, "share_of_support": 0.5, "items_only_here": 2}
    assert shares_in_words("m", [part]).startswith("web is 25.0% of the text counted for m, and gives 50.0% of the")


def test_the_notes_on_a_training_order():
    reading = Reading.of_order(["a", "b"], 1.5)
    models, cropped = (
        [SimpleNamespace(reading=reading)],
        {"crop": 9, "bytes": 90, "bytes_cropped": 9, "documents_cropped": 1},
    )
    said = [reading_note("m", reading), *cropping({"crop": None}, models, True), *cropping(cropped, models, True)]
    assert len(said) == 3 and not [each for each in said if CLAIMS.search(each)]


def test_the_titles_of_tables():
    assert not [part.title for part in parts_of("table") if CLAIMS.search(part.title)]
