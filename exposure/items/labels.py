"""Reads passages that people have labelled as stating a fact or not."""

from dataclasses import dataclass

from exposure.errors import ExposureError
from exposure.identity import fingerprint, key
from exposure.items.columns import ColumnCheck
from exposure.items.date_cells import object_of
from exposure.items.files import read_file_rows

_COLUMNS = frozenset(("subject", "relation", "object", "text", "supported"))
_BASELINE = "exposureqa_label"


@dataclass(frozen=True)
class Label:
    fact: dict[str, object]
    """A row in the plain item format."""
    text: str
    supported: bool
    baseline: bool | None

    @property
    def is_for_tuning(self) -> bool:
        """Tells whether the label is in the half on which the default verifier was fitted.

        The halves are split by subject, so that no fact is in both.
        """
        return key(str(self.fact["subject"])) % 2 == 0


def read_labels(path: str) -> list[Label]:
    labels, columns = [], ColumnCheck()
    for row in read_file_rows("the labelled file", path, _COLUMNS):
        columns.check(row, ("subject_aliases", "object_aliases"), has_others=True)
        fact: dict[str, object] = {name: row.required(name) for name in ("subject", "relation")}
        fact["object"] = object_of(row, "object")
        fact |= {name: row.texts(name) for name in ("subject_aliases", "object_aliases", "templates")}
        row.required("supported")
        labels.append(
            Label(
                fact | {"id": fingerprint(fact)},
                row.required("text"),
                bool(row.truth("supported")),
                row.truth(_BASELINE),
            )
        )
    if not labels:
        raise ExposureError(f"the labelled file {path} holds no passages")
    return labels
