"""Writes tables and text as LaTeX, in which users' text stays text."""

import re

from exposure.stages.report.display.figures import plain
from exposure.stages.report.display.tables import Table, as_text, for_reading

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


def escaped(text: str) -> str:
    return _START_OF_A_LIGATURE.sub(r"\1{}", _SPACE.sub(" ", text).translate(_ESCAPES)).replace("–", "--")


def as_latex(table: Table) -> bytes:
    """Gives a bare `tabular`, so that the paper chooses its float, caption and size."""
    rows = for_reading(table).rows
    alignment = "".join("l" if any(isinstance(row[column], str) for row in rows) else "r" for column in rows[0])
    heading = " & ".join(escaped(plain(column)) for column in rows[0])
    body = [" & ".join(_cell(column, value) for column, value in row.items()) for row in rows]
    lines = [
        rf"% {table.title}. Ranges are 95 percent intervals. Needs \usepackage{{booktabs}}.",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        rf"{heading} \\",
        r"\midrule",
        *(rf"{row} \\" for row in body),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _cell(column: str, value: object) -> str:
    text = escaped(as_text(column, value))
    return text if isinstance(value, str) else text.replace("-", "$-$")
