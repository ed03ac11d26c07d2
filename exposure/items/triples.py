"""Documents that people have labelled with their triples, as in Re-DocRED."""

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
    """The built-in patterns were written with this half in view."""


def read_labelled_documents(path: str) -> list[LabelledDocument]:
    documents = []
    for row in read_file_rows("the labelled file", path, frozenset(("text", "triples"))):
        triples = row.values.get("triples")
        if not isinstance(triples, list) or not all(isinstance(each, dict) for each in triples):
            raise row.error("triples must be a list of objects with subject, property and object")
        text = row.required("text")
        found = [_triple(Row(f"{row.place}, triple {number}", each)) for number, each in enumerate(triples, 1)]
        documents.append(LabelledDocument(text, found, key(row.optional("id") or text) % 2 == 0))
    if not documents:
        raise ExposureError(f"the labelled file {path} holds no documents")
    return documents


def _triple(row: Row) -> Triple:
    subject, object_ = row.texts("subject"), row.texts("object")
    if not (subject and object_):
        raise row.error("subject or object is missing or empty")
    return Triple(subject, row.required("property").upper(), object_, row.truth("same_sentence") is not False)
