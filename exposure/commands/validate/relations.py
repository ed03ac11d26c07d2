"""validate relations: the real extract, scored against labelled triples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

import numpy as np

from exposure.commands.validate.trial import halves, trial
from exposure.estimates import Estimate, from_resamples, resampling_weights
from exposure.items.labelled import read_labelled_documents
from exposure.settings import Settings
from exposure.stages import extract
from exposure.terminal import print_estimates

CORE_PROPERTIES = tuple(
    f"P{number}"
    for number in (
        *(569, 570, 19, 20, 27, 26, 40, 22, 3373, 69, 108, 102, 54, 166, 463, 50),
        *(57, 58, 86, 162, 175, 161, 577, 178, 17, 131, 36, 1376, 403, 112, 571, 159),
    )
)
# A labelled triple is also found by a statement of these properties with subject and object swapped.
_FOUND_IN_REVERSE = {
    "P36": ("P1376",),
    "P1376": ("P36",),
    "P40": ("P22", "P25"),
    "P22": ("P40",),
    "P26": ("P26",),
    "P3373": ("P3373",),
}

Gold = tuple[Sequence[str], str, Sequence[str], bool]
"""The subject's names, the property, the object's names, and whether one sentence holds both."""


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


class Mention(TypedDict):
    """The columns of `mentions` that are compared with the labels."""

    fact_id: str
    property: str
    subject: str
    subject_text: str
    object: str
    object_text: str


class ExtractionScores(TypedDict):
    precision: Estimate
    recall: Estimate
    properties: dict[str, dict[str, Estimate]]
    """The precision and the recall of each property."""


def score_extraction(
    documents: Sequence[tuple[Sequence[Gold], Sequence[Mention]]], as_written: bool = True
) -> ExtractionScores:
    """Scores each document's mentions against its labelled triples, for the core properties only.

    Recall counts the triples whose two sides share a sentence, and is averaged over the properties that have any.
    A mined entity matches by its name in the fact or, with `as_written`, also by its words in the sentence.
    Intervals come from resampling documents.
    """
    counts = np.array([_counts(gold, mentions, as_written) for gold, mentions in documents])
    predicted, right, labelled, found = np.einsum("rd,dcp->crp", resampling_weights(len(documents)), counts)
    shares = np.divide(found, labelled, out=np.zeros_like(found), where=labelled > 0)
    return {
        "precision": from_resamples(int(predicted[0].sum()), right.sum(1), predicted.sum(1)),
        "recall": from_resamples(int(labelled[0].sum()), shares.sum(1), (labelled > 0).sum(1)),
        "properties": {
            name: {
                "precision": from_resamples(int(predicted[0, at]), right[:, at], predicted[:, at]),
                "recall": from_resamples(int(labelled[0, at]), found[:, at], labelled[:, at]),
            }
            for at, name in enumerate(CORE_PROPERTIES)
        },
    }


def _counts(gold: Sequence[Gold], mentions: Sequence[Mention], as_written: bool) -> np.ndarray:
    """Counts, for each property, the mined facts, the right ones, the labelled triples, and those that were found."""
    ours: dict[tuple[str, str], tuple[set[str], set[str]]] = {}
    for row in mentions:
        subject_names, object_names = ours.setdefault((row["property"], row["fact_id"]), (set(), set()))
        subject_names |= _plain([row["subject"], *([row["subject_text"]] if as_written else [])])
        object_names |= _plain([row["object"], *([row["object_text"]] if as_written else [])])
    theirs = [(name, _plain(subject), _plain(object_), together) for subject, name, object_, together in gold]
    counts = np.zeros((4, len(CORE_PROPERTIES)))
    for (name, _), (subject, object_) in ours.items():
        if name in CORE_PROPERTIES:
            is_right = any(name == other and subject & s and object_ & o for other, s, o, _ in theirs)
            counts[:2, CORE_PROPERTIES.index(name)] += 1, is_right
    for name, subject, object_, together in theirs:
        if together and name in CORE_PROPERTIES:
            is_found = any(
                (other == name and subject & s and object_ & o)
                or (other in _FOUND_IN_REVERSE.get(name, ()) and subject & o and object_ & s)
                for (other, _), (s, o) in ours.items()
            )
            counts[2:, CORE_PROPERTIES.index(name)] += 1, is_found
    return counts


def _plain(names: Iterable[str]) -> set[str]:
    """Strips names of their case, their punctuation and a leading article."""
    return {re.sub(r"^\W*(?:the|an?) |[\W_]+", "", name.casefold()) for name in names} - {""}
