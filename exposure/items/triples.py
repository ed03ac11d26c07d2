"""Reads documents that people have labelled with their triples, as in Re-DocRED."""

from typing import NamedTuple

from exposure.errors import ExposureError
from exposure.identity import key
from exposure.items.files import read_file_rows
from exposure.items.rows import Row


class Triple(NamedTuple):
    subject: list[str]
    property: str
    object: list[str]
    """Each entity has all the names by which the document calls it."""
    same_sentence: bool = True


class LabelledDocument(NamedTuple):
    text: str
    triples: list[Triple]
    is_for_tuning: bool
    """Whether the document is in the half that was looked at while the built-in patterns were written."""


def read_labelled_documents(path: str) -> list[LabelledDocument]:
    documents = []
    for row in read_file_rows("the labelled file", path, frozenset(("text", "triples"))):
        text, found = row.required("text"), list(map(_triple, row.rows("triples")))
        documents.append(LabelledDocument(text, found, key(row.optional("id") or text) % 2 == 0))
    if not documents:
        raise ExposureError(f"the labelled file {path} holds no documents")
    return documents


def _triple(row: Row) -> Triple:
    subject, object_ = row.texts("subject"), row.texts("object")
    if not (subject and object_):
        raise row.error("subject or object is missing or empty")
    return Triple(subject, row.required("property").upper(), object_, row.truth("same_sentence") is not False)
