"""Reads what people have judged: labelled passages, labelled documents and marked audit sheets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from exposure.errors import ExposureError
from exposure.identity import fingerprint, key
from exposure.items.date_cells import object_of
from exposure.items.readers import read_file_rows
from exposure.items.rows import ColumnCheck, Row

_OF_A_LABEL = frozenset(("subject", "relation", "object", "text", "supported"))
_BASELINE = "exposureqa_label"

# An audit sheet has one of two layouts. An open sheet shows each row's stratum and population in columns. A blind sheet
# seals them into the id, which may end with the export and the row's place in it.
# These are the strata of a sheet of evidence, as an open sheet names them.
ACCEPTED, REJECTED = "group A", "group B"

_OF_A_SHEET = frozenset(("id", "relation"))
_SEALED_ID = re.compile("r([0-9A-F]+)-([0-9A-F]{14})(?:-([0-9A-F]{6})-([1-9][0-9]*))?")
_POPULATION_BITS, _SEAL_BITS = 40, 56


class _Names(TypedDict):
    subject: str
    relation: str
    object: str
    subject_aliases: list[str]
    object_aliases: list[str]
    templates: list[str]


class LabelledFact(_Names):
    """A row in the plain format of facts. Its id is the fingerprint of its other fields."""

    id: str


@dataclass(frozen=True)
class Label:
    fact: LabelledFact
    text: str
    supported: bool
    baseline: bool | None

    @property
    def is_for_tuning(self) -> bool:
        """Tells whether the label is in the half on which the default verifier was fitted.

        The halves are split by subject, so that no fact is in both.
        """
        return key(self.fact["subject"]) % 2 == 0


def read_labels(path: str) -> list[Label]:
    """Reads passages that are labelled as stating a fact or not."""
    labels, columns = [], ColumnCheck()
    for row in read_file_rows("the labelled file", path, _OF_A_LABEL):
        columns.check(row, ("subject_aliases", "object_aliases"), has_others=True)
        names = _Names(
            subject=row.required("subject"),
            relation=row.required("relation"),
            object=object_of(row, "object"),
            subject_aliases=row.texts("subject_aliases"),
            object_aliases=row.texts("object_aliases"),
            templates=row.texts("templates"),
        )
        row.required("supported")
        labels.append(
            Label(
                {**names, "id": fingerprint(names)},
                row.required("text"),
                bool(row.truth("supported")),
                row.truth(_BASELINE),
            )
        )
    if not labels:
        raise ExposureError(f"the labelled file {path} holds no passages")
    return labels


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
    """Reads documents that are labelled with their triples, as in Re-DocRED."""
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


@dataclass
class Marked:
    """One row of an audit. `population` is the number of rows of its relation and stratum from which it was drawn."""

    relation: str
    stratum: str
    population: int
    row: Row = field(compare=False)
    key: str | None = None
    """The passage's key in the table `marks`, if the row is from a blind sheet."""
    sheet: str | None = None
    place: int | None = None
    """The export that the row is from, and its number there. They stay with it when the sheet is sorted or cut."""
    marks: dict[str, bool] = field(default_factory=dict)
    """The verdict of each marker. Every column that starts with "mark", in every sheet, is one marker."""


def sealed_id(passage: str, stratum: str, population: int, sheet: str, place: int) -> str:
    """An id that holds the verdict and the population, scrambled so that no marker can read or sort by them."""
    hidden = population | (stratum == ACCEPTED) << _POPULATION_BITS
    return f"r{passage}-{hidden ^ _pad(passage):014X}-{sheet}-{place}"


def _pad(passage: str) -> int:
    return key(passage) % 2**_SEAL_BITS


def _unmarked(row: Row) -> Marked:
    """Reads all of a row but its marks, from either layout of sheet."""
    if sealed := _SEALED_ID.fullmatch(row.required("id")):
        is_accepted, size = divmod(int(sealed[2], 16) ^ _pad(sealed[1]), 2**_POPULATION_BITS)
        if is_accepted <= 1 and size:
            stratum, place = ACCEPTED if is_accepted else REJECTED, int(sealed[4]) if sealed[4] else None
            return Marked(row.required("relation"), stratum, size, row, sealed[1], sealed[3], place)
    if sealed or not {"stratum", "population"} & set(row.values):
        raise row.error("the id must be the one that was exported, and a sheet of facts needs stratum and population")
    if not (population := row.whole_number("population")):
        raise row.error("population must be the whole number that was exported")
    return Marked(row.required("relation"), row.required("stratum"), population, row)


def read_marks(paths: Sequence[str]) -> list[Marked]:
    """Reads audit sheets. Rows with the same id in several sheets become one row, with the marks of all."""
    found: dict[str, Marked] = {}
    for path in dict.fromkeys(paths):
        seen = set()
        for row in read_file_rows("the sheet", path, _OF_A_SHEET):
            row_id, own = row.required("id"), _unmarked(row)
            if row_id in seen:
                raise row.error(f"the id {row_id} is there twice")
            seen.add(row_id)
            first = found.setdefault(row_id, own)
            if (first.relation, first.stratum, first.population) != (own.relation, own.stratum, own.population):
                raise row.error("this row comes from another export than that of the same id in an earlier sheet")
            for column in row.values:
                if column.startswith("mark") and (mark := row.truth(column)) is not None:
                    first.marks[path if column == "mark" else f"{path}, {column}"] = mark
    if not any(row.marks for row in found.values()):
        raise ExposureError(f"{', '.join(paths)}: no row is marked; write yes or no in the column `mark`")
    return list(found.values())
