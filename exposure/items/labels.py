"""Passages that people have labelled as stating a fact or not."""

from dataclasses import dataclass

from exposure.errors import ExposureError
from exposure.identity import fingerprint, key
from exposure.items.files import read_file_rows
from exposure.items.rows import Row

_TRUTH = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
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
        """Splits by fact, so that no fact is on both sides. The default verifier was fitted on this half."""
        return key(str(self.fact["subject"])) % 2 == 0


def read_labels(path: str) -> list[Label]:
    labels = []
    for row in read_file_rows("the labelled file", path, _COLUMNS):
        fact: dict[str, object] = {name: row.required(name) for name in ("subject", "relation", "object")}
        fact |= {name: row.texts(name) for name in ("subject_aliases", "object_aliases", "templates")}
        baseline = _truth(row, _BASELINE) if row.optional(_BASELINE) else None
        labels.append(
            Label(fact | {"id": fingerprint(fact)}, row.required("text"), _truth(row, "supported"), baseline)
        )
    if not labels:
        raise ExposureError(f"the labelled file {path} holds no passages")
    return labels


def _truth(row: Row, column: str) -> bool:
    if (text := row.required(column)).lower() not in _TRUTH:
        raise row.error(f"{column} is {text!r}; write true or false")
    return _TRUTH[text.lower()]
