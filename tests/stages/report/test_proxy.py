"""The report's sentences are the same for every `corpus.role`, so none may say that the model read the text."""

import re

from exposure.stages.report.display.corpora import corpus_findings
from exposure.stages.report.display.training import cropping, reading_note, training_tables

CLAIMS = re.compile(r"\b(was|have|had|m) read\b|seen\b")


def test_a_mixtures_finding():
    part = {"corpus": "web", "share_of_text": 0.25, "share_of_support": 0.5, "items_only_here": 2}
    (finding,) = corpus_findings({"models": [{"model": "m"}], "corpora": {"m": [part]}})
    assert finding.startswith("web is 25.0% of the text counted for m, and gives 50.0% of the support")


def test_the_notes_on_a_training_order():
    own = {"is_ordered": False, "reads": 1.5, "run": None, "step": None, "tokens": None}
    summary = {"models": [model := {"model": "m", "shards": 2, "training": own}], "corpus": None}
    cropped = summary | {"corpus": {"crop": 9, "bytes": 90, "bytes_cropped": 9, "documents_cropped": 1}}
    said = [reading_note(model, own), *cropping(summary, True), *cropping(cropped, True)]
    said += [title for _, title, _ in training_tables(summary)]
    assert len(said) == 6 and not [each for each in said if CLAIMS.search(each)]
