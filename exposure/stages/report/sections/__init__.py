"""The sections of the report, and their base class. A section is one file in this folder, and is listed nowhere else.

Subclass `Section`, and mark each method that gives a part of the report with one of the decorators below:

    class Runs(Section):
        @model_key("by_run")
        def figures(self, model: Model) -> list[Cells]:
            return [{"run": run, **sample.accuracy()} for run, sample in model.main.by("run").items()]

        @model_table("runs", "Accuracy in each run")
        def rows(self, model: Model) -> list[Cells]:
            return self.figures(model)

That adds `by_run` to each model in summary.json, a table to the page, tables/runs.csv and tables/runs.tex.

Parts of one kind, such as all notes, appear by rising `order`, whichever section gives them. A part with no `order`
comes last. To choose a number, search this folder for the decorator's name.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, wraps
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Literal, TypeVar, cast

from exposure.stages.report.context import Context
from exposure.stages.report.tables import RECALL, Styles

LAST = 1000
PartKind = Literal[
    "summary_key", "model_key", "headline", "basis", "finding", "model_finding", "note", "warning",
    "in_method", "table", "plot", "extra_file", "page_part", "in_terminal",
]  # fmt: skip
S = TypeVar("S", bound="Section")
F = TypeVar("F", bound=Callable[..., Any])


class Section:
    """The base class of sections. Each report makes one instance of each subclass.

    Attributes:
        context: The study, its records, its strata, and each model's answers and exposure.
    """

    def __init__(self, context: Context, sections: Mapping[type["Section"], "Section"]) -> None:
        self.context, self._sections = context, sections
        self._results: dict[tuple[object, ...], Any] = {}

    def other(self, section: type[S]) -> S:
        """Another section of the same report, whose figures this one builds on."""
        return cast(S, self._sections[section])


def once(method: F) -> F:
    """Keeps the result of a section's method, so that a figure is computed once however many parts use it."""

    @wraps(method)
    def remembered(section: Section, *arguments: object) -> Any:
        if (call := (method, *arguments)) not in section._results:
            section._results[call] = method(section, *arguments)
        return section._results[call]

    return cast(F, remembered)


@dataclass
class Part:
    """One marked method of a section. The decorators below explain the fields."""

    kind: PartKind
    order: int
    name: str = ""
    title: str = ""
    heading: str = ""
    styles: Styles | None = None
    is_optional: bool = False
    is_by_model: bool = False
    section: type[Section] = field(init=False)
    method: Callable[..., Any] = field(init=False)

    def __call__(self, method: F) -> F:
        marked: Any = once(method) if self.kind in ("summary_key", "model_key") else method
        self.method, marked.part = marked, self
        return marked


def summary_key(name: str, order: int = LAST, is_optional: bool = False) -> Part:
    """Marks `method(self)`, which returns the value of a key of summary.json. It is computed once.

    With `is_optional`, a value of None leaves the key out.
    """
    return Part("summary_key", order, name, is_optional=is_optional)


def model_key(name: str, order: int = LAST) -> Part:
    """Marks `method(self, model)`, which returns the value of a key of that model's entry. It is computed once."""
    return Part("model_key", order, name)


def headline(order: int = LAST) -> Part:
    """Marks `method(self, model)`, which yields at most one sentence. A model's first three open the report."""
    return Part("headline", order)


def basis(order: int = LAST) -> Part:
    """Marks `method(self)`, which yields notes without which the headlines cannot be read. They stand beside them."""
    return Part("basis", order)


def finding(order: int = LAST) -> Part:
    """Marks `method(self, models)`, which yields pairs of a heading and its sentences.

    `models` leaves out those whose answers look broken. `wording.claim` words an effect by its interval.
    """
    return Part("finding", order)


def model_finding(order: int = LAST) -> Part:
    """Marks `method(self, model)`, which yields the sentences of one point under that model's name."""
    return Part("model_finding", order)


def note(order: int = LAST) -> Part:
    """Marks `method(self)`, which yields caveats that a reader must know before quoting the figures."""
    return Part("note", order)


def warning(order: int = LAST) -> Part:
    """Marks `method(self)`, which yields warnings for the top of the page and the end of the terminal's output."""
    return Part("warning", order)


def in_method(order: int = LAST) -> Part:
    """Marks `method(self)`, which yields sentences for the paragraph of method."""
    return Part("in_method", order)


def table(name: str, title: str, heading: str = RECALL, order: int = LAST, styles: Styles | None = None) -> Part:
    """Marks `method(self, models)`, which yields a table's rows about those models. A table with none is left out.

    Args:
        name: The table is saved as tables/NAME.csv and tables/NAME.tex.
        title: Its title on the page.
        heading: The page folds tables with the same heading together.
        order: Its place among all tables. Tables with the same heading share a hundred, such as 110 to 180.
        styles: How to write the cells of some columns for a reader, as in `{"gained": percent}`.
    """
    return Part("table", order, name, title, heading, styles)


def model_table(name: str, title: str, heading: str = RECALL, order: int = LAST, styles: Styles | None = None) -> Part:
    """Is `table` for `method(self, model)`, which yields one model's rows. They get the first column `model`."""
    return Part("table", order, name, title, heading, styles, is_by_model=True)


def plot(name: str, order: int = LAST) -> Part:
    """Marks `method(self, models)`, which returns a `Chart`, a `Drawing` or None. It is saved as figures/NAME.*."""
    return Part("plot", order, name)


def extra_file(name: str) -> Part:
    """Marks `method(self)`, which returns the bytes of a file, or None for no file. `name` is its path in report/."""
    return Part("extra_file", LAST, name)


def page_part(order: int = LAST) -> Part:
    """Marks `method(self)`, which returns HTML from a Jinja macro. The page shows it below the tables."""
    return Part("page_part", order)


def in_terminal(order: int = LAST) -> Part:
    """Marks `method(self, model)`, which prints that model's figures when the command ends."""
    return Part("in_terminal", order)


def parts_of(kind: PartKind) -> list[Part]:
    """The parts of one kind that the files in this folder declare, in order."""
    return sorted((part for part in all_parts() if part.kind == kind), key=lambda part: part.order)


@cache
def all_parts() -> list[Part]:
    parts = []
    for file in iter_modules(__path__):
        module = import_module(f"{__name__}.{file.name}")
        for section in (each for each in Section.__subclasses__() if each.__module__ == module.__name__):
            for member in vars(section).values():
                if isinstance(part := getattr(member, "part", None), Part):
                    part.section = section
                    parts.append(part)
    return parts
