"""validate relations: the real extract, scored against labelled triples."""

from collections import defaultdict
from typing import Any

from exposure.analysis.extraction import score_extraction
from exposure.commands.validate.trial import halves, trial
from exposure.items.triples import read_labelled_documents
from exposure.report.terminal import print_estimates
from exposure.settings import Settings
from exposure.stages import extract


def validate_relations(settings: Settings, path: str) -> dict[str, Any]:
    documents = read_labelled_documents(path)
    with trial(settings, [document.text for document in documents]) as study:
        extract.run(study)
        mentions = study.store.read("mentions", where=f"score >= {settings.extract.threshold}").to_pylist()
    found = defaultdict(list)
    for mention in mentions:
        found[mention["row"]].append(mention)
    every = [(document.triples, found[row]) for row, document in enumerate(documents)]
    parts = halves([document.is_for_tuning for document in documents])
    results = {name: score_extraction([every[row] for row in rows]) for name, rows in parts.items()}
    results["all, by the fact's names alone"] = score_extraction(every, as_written=False)
    print_estimates("Each core property, in all documents", results["all"]["properties"])
    print_estimates(
        "The core properties together",
        {name: {key: result[key] for key in ("precision", "recall")} for name, result in results.items()},
    )
    return results
