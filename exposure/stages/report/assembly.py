"""Gathers what the sections give into summary.json, tables, plots and the terminal's output."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple, TypedDict, cast

from exposure.stages.report.context import Context, Model, Models
from exposure.stages.report.plots import Chart, Plot, legend_of
from exposure.stages.report.sections import Part, PartKind, Section, all_parts, parts_of
from exposure.stages.report.sections.left_out import Omissions, extent
from exposure.stages.report.tables import Cells, Table
from exposure.stages.report.wording import counted, is_undecided
from exposure.terminal import plain_console

_MOST_MODELS_PLOTTED = 10
_HEADLINES = 3


class Finding(TypedDict):
    about: str
    sentences: list[str]


class Opening(NamedTuple):
    """What the page and the terminal say first about one model."""

    model: str
    sentences: list[str]
    extent: str
    """How many items are left out."""
    omissions: list[str]
    is_complete: bool


class Report:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._sections: dict[type[Section], Section] = {}
        for section in {part.section for part in all_parts()}:
            self._sections[section] = section(context, self._sections)

    def summary(self) -> dict[str, Any]:
        """The content of summary.json. The sections define the types of their keys."""
        context = self._context
        opening = {
            "version": version("exposure"),
            "min_n": context.min_n,
            "strata": list(context.strata.lower_bounds),
            "judge": context.records["score"].judge,
            "warnings": [model.breakage for model in context.models if model.breakage],
            "models": [self._entry(model) for model in context.models],
        }
        keys = [(part, method()) for part, method in self._parts("summary_key")]
        return {
            **opening,
            **{part.name: value for part, value in keys if not part.is_optional},
            "findings": self._findings(),
            "notes": self._notes(),
            "method": " ".join(self._sentences("in_method")),
            **{part.name: value for part, value in keys if part.is_optional and value is not None},
        }

    def openings(self) -> list[Opening]:
        return [self._opening(model) for model in self._context.sound_models]

    def basis(self) -> list[str]:
        return self._sentences("basis")

    def warnings(self) -> list[str]:
        return self._sentences("warning")

    def tables(self, models: Models) -> list[Table]:
        """Every table that has at least one row about these models."""
        tables = []
        for part, method in self._parts("table"):
            if part.is_by_model:
                rows: list[Cells] = [{"model": model.name, **row} for model in models for row in method(model)]
            else:
                rows = list(method(models))
            if rows:
                tables.append(Table(part.name, part.title, rows, part.heading, part.styles or {}))
        return tables

    def plots(self) -> list[Plot]:
        """Every plot that there are data for."""
        models, plots = self._context.sound_models[-_MOST_MODELS_PLOTTED:], []
        for part, method in self._parts("plot"):
            found = method(models)
            if drawing := found.drawing([model.name for model in models]) if isinstance(found, Chart) else found:
                plots.append(drawing.saved_as(part.name))
        return plots

    def legend(self) -> list[tuple[str, str, str]]:
        return legend_of([model.name for model in self._context.sound_models[-_MOST_MODELS_PLOTTED:]])

    def page_parts(self) -> list[str]:
        return [method() for _, method in self._parts("page_part")]

    def extra_files(self) -> dict[str, bytes]:
        return {part.name: content for part, method in self._parts("extra_file") if (content := method()) is not None}

    def print(self) -> None:
        console = plain_console()
        for model, opening in zip(self._context.sound_models, self.openings(), strict=True):
            console.print(f"\n{model.name}", style="bold", soft_wrap=True)
            console.print(*opening.sentences, sep="\n", soft_wrap=True)
            lines = [f"{opening.extent}.", *(f"  {each}" for each in opening.omissions)]
            console.print(*lines, sep="\n", style=None if opening.is_complete else "yellow", soft_wrap=True)
            for _, method in self._parts("in_terminal"):
                method(model)
        for text in self._notes():
            console.print(text, soft_wrap=True)
        # Warnings come last, where they are still on the screen when the command ends.
        for text in self.warnings():
            console.print(f"\nWarning: {text}", style="yellow", soft_wrap=True)
        for breakage in filter(None, (model.breakage for model in self._context.models)):
            console.print(f"\nWarning: {breakage['message']}", style="bold red", soft_wrap=True)
            console.print(breakage["advice"], soft_wrap=True)

    def _parts(self, kind: PartKind) -> list[tuple[Part, Callable[..., Any]]]:
        return [(part, partial(part.method, self._sections[part.section])) for part in parts_of(kind)]

    def _sentences(self, kind: PartKind) -> list[str]:
        return [sentence for _, method in self._parts(kind) for sentence in method()]

    def _notes(self) -> list[str]:
        return [*self.basis(), *self._sentences("note")]

    def _entry(self, model: Model) -> dict[str, Any]:
        return {
            "model": model.name,
            "engine": model.engine,
            "revision": model.revision,
            "shards": model.shards,
            "settings": model.settings,
            "shortened": model.shortened,
            "asked": model.asked._asdict(),
            **{part.name: method(model) for part, method in self._parts("model_key")},
            "headline": [] if model.breakage else self._opening(model).sentences,
        }

    def _opening(self, model: Model) -> Opening:
        left_out = cast(Omissions, self._sections[Omissions]).figures(model)
        is_complete = not (left_out["omissions"] or left_out["failed_runs"] or left_out["unknown_support"])
        sentences = self._headlines(model)[:_HEADLINES]
        return Opening(model.name, sentences, extent(left_out), left_out["sentences"], is_complete)

    def _headlines(self, model: Model) -> list[str]:
        if model.main.rate("right")["value"] is None:
            return [f"It has {counted(len(model.main), 'scored answer')}, which is not enough data for an accuracy."]
        return [sentence for _, method in self._parts("headline") for sentence in method(model)]

    def _findings(self) -> list[Finding]:
        """A model whose answers look broken has no findings, since its figures would describe the fault."""
        models, found = self._context.sound_models, []
        for model in models:
            headlines = self._headlines(model)
            others = sorted([*headlines[_HEADLINES:], *self._points_about(model)], key=is_undecided)
            found.append(Finding(about=model.name, sentences=[*headlines[:_HEADLINES], *others]))
        return found + [
            Finding(about=about, sentences=decided_first)
            for _, method in self._parts("finding")
            for about, sentences in method(models)
            if (decided_first := sorted(sentences, key=is_undecided))
        ]

    def _points_about(self, model: Model) -> Iterator[str]:
        if model.main.rate("right")["value"] is None:
            return
        for _, method in self._parts("model_finding"):
            sentences = list(method(model))
            # What is known about a topic reads as one point, and each open question stands alone.
            if known := [each for each in sentences if not is_undecided(each)]:
                yield " ".join(known)
            yield from filter(is_undecided, sentences)
