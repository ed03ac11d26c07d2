"""Reads passages that people have labelled as stating a fact or not."""

from dataclasses import dataclass
from typing import TypedDict

from exposure.errors import ExposureError
from exposure.identity import fingerprint, key
from exposure.items.columns import ColumnCheck
from exposure.items.date_cells import object_of
from exposure.items.files import read_file_rows

_COLUMNS = frozenset(("subject", "relation", "object", "text", "supported"))
_BASELINE = "exposureqa_label"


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
    labels, columns = [], ColumnCheck()
    for row in read_file_rows("the labelled file", path, _COLUMNS):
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
