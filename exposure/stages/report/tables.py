"""Writes a table as text for a reader, as CSV and as LaTeX."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, cast

from exposure.estimates import Estimate, percent, points, probability
from exposure.sheets import as_csv
from exposure.stages.report.resampling import BASELINES
from exposure.stages.report.terms import term_of
from exposure.stages.report.wording import share, whole
from exposure.terminal import print_table

Cells = Mapping[str, object]
"""One row of a table, by column. A cell holds text, a number or an `Estimate`."""
Styles = Mapping[str, Callable[[Any], str]]
"""For some columns, the function that writes a cell for a reader."""

# The headings that several sections put tables under.
RECALL = "Recall"
WAYS_OF_ASKING = "Ways of asking"
CONFIDENCE_AND_ERRORS = "Confidence and errors"
PARTS_OF_THE_CORPUS = "Parts of the corpus"
SURENESS_OF_COUNTS = "How sure the counts are"

_USUAL_STYLES = dict.fromkeys(("accuracy", "em", "judge", "coverage"), percent) | {"difference": points}
# These columns hold estimated numbers of documents.
_DOCUMENTS = ("support", "support_low", "support_high", "support_kept")
# A row with 0 in one of these columns is about an empty group, such as a stratum with no items.
_SIZES = ("n", "count", "items", "facts", "wrong")
_COMMANDS = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "`": "textasciigrave",
}
_ESCAPES = str.maketrans(
    {sign: rf"\{sign}" for sign in "&%$#_{}"}
    | {sign: rf"\{command}{{}}" for sign, command in _COMMANDS.items()}
    # At the start of a row, these would be read as part of the command that ends the row before.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
)
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_START_OF_A_LIGATURE = re.compile(r"([-',])(?=\1)")


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    rows: Sequence[Cells]
    heading: str = ""
    styles: Styles = field(default_factory=dict)

    @property
    def filled_rows(self) -> list[Cells]:
        return [row for row in self.rows if all(row.get(column) != 0 for column in _SIZES)]

    def for_reading(self, most_rows: int | None = None) -> Self:
        """Drops what would tell a reader nothing: empty groups, and figures that no row has data for."""
        rows = (self.filled_rows or self.rows)[:most_rows]
        columns = [column for column in rows[0] if not all(_is_idle(column, row[column]) for row in rows)]
        return replace(self, rows=[pick(row, *columns) for row in rows])

    def text(self, column: str, value: Any) -> str:
        """Writes one cell for a reader. An estimate in a column with no style is written as a probability."""
        if value is None or _is_idle(column, value):
            return ""
        if column in self.styles:
            return self.styles[column](value)
        if isinstance(value, dict):
            style = share if column.startswith(BASELINES) else _USUAL_STYLES.get(column, probability)
            return style(cast(Estimate, value))
        if column in _DOCUMENTS:
            return whole(value)
        if column.startswith("share_of_"):
            return f"{value:.1%}"
        if isinstance(value, int | float):
            return f"{value:,}" if isinstance(value, int) else f"{value:,.0f}" if value >= 100 else f"{value:.2g}"
        return value

    def as_csv(self) -> bytes:
        """Spreads each estimate over four columns: its value, its two bounds and its n."""
        rows = [{name: each for cell in row.items() for name, each in _spread(*cell).items()} for row in self.rows]
        return as_csv(list(rows[0]), rows)

    def as_latex(self) -> bytes:
        """Gives a bare `tabular`, so that the paper chooses its float, caption and size."""
        rows = self.for_reading().rows
        alignment = "".join("l" if any(isinstance(row[column], str) for row in rows) else "r" for column in rows[0])
        heading = " & ".join(escaped(term_of(column).heading) for column in rows[0])
        body = [" & ".join(self._latex_cell(column, value) for column, value in row.items()) for row in rows]
        lines = [
            rf"% {self.title}. Ranges are 95 percent intervals. Needs \usepackage{{booktabs}}.",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            rf"{heading} \\",
            r"\midrule",
            *(rf"{row} \\" for row in body),
            r"\bottomrule",
            r"\end{tabular}",
        ]
        return "".join(f"{line}\n" for line in lines).encode()

    def _latex_cell(self, column: str, value: object) -> str:
        text = escaped(self.text(column, value))
        return text if isinstance(value, str) else text.replace("-", "$-$")


def pick(row: Cells, *columns: str) -> dict[str, object]:
    return {column: row[column] for column in columns}


def print_rows(rows: Sequence[Cells]) -> None:
    shown = Table("", "", rows).for_reading()
    print_table("", [{short_name(name): shown.text(name, cell) for name, cell in row.items()} for row in shown.rows])


def short_name(column: str) -> str:
    """A column's heading in a terminal, where there is little room."""
    return "commonest" if column == "commonest_answer" else column


def escaped(text: str) -> str:
    """Writes text as LaTeX, in which no sign of a user's text is read as a command."""
    return _START_OF_A_LIGATURE.sub(r"\1{}", _SPACE.sub(" ", text).translate(_ESCAPES)).replace("–", "--")


def _is_idle(column: str, value: object) -> bool:
    """An estimate from no answers is left blank, except that an accuracy says "not enough data"."""
    return isinstance(value, dict) and value.get("n") == 0 and column != "accuracy"


def _spread(column: str, value: Any) -> Cells:
    if not isinstance(value, dict):
        return {column: value}
    # A `HalfRecall` holds its estimate under "exposure".
    estimate = value.get("exposure", value)
    return {column: estimate["value"]} | {f"{column}_{part}": estimate[part] for part in ("low", "high", "n")}
