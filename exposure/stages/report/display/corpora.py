"""Writes what the report says about the corpora of a mixture, and about their filters."""

from collections.abc import Iterator, Mapping, Sequence

from exposure.stages.report.display.summary import Summary
from exposure.stages.report.statistics.corpora import CorpusPart


def corpus_tables(summary: Summary) -> list[tuple[str, str, Sequence[Mapping[str, object]]]]:
    rows = [{"model": model, **part} for model, parts in _parts(summary) for part in parts]
    return [("corpora", "Each corpus's part, and accuracy on the items that only it supports", rows)]


def corpus_findings(summary: Summary) -> Iterator[str]:
    for model, parts in _parts(summary):
        yield " ".join(
            f"{part['corpus']} is {part['share_of_text'] or 0:.1%} of the text counted for {model}, and gives "
            f"{part['share_of_support'] or 0:.1%} of the support. {part['items_only_here']:,} items have support "
            "only there."
            for part in parts
        )


def mixture_in_words(summary: Summary) -> Iterator[str]:
    for model, parts in _parts(summary):
        epochs = ", ".join(f"{part['corpus']} {part['epochs'] or 0:,.3g}" for part in parts)
        yield f"The corpora were counted with these epochs for {model}: {epochs}."


def filters_in_words(summary: Summary) -> Iterator[str]:
    counted = summary["provenance"]["stages"].get("count", {})
    if condition := counted.get("where"):
        yield f"Only the documents that meet the condition {condition} were counted."
    for name, source in counted.get("mixture", {}).items():
        if source["where"]:
            yield f"Of {name}, only the documents that meet the condition {source['where']} were counted."


def corpus_notes(summary: Summary) -> Iterator[str]:
    yield from filters_in_words(summary)
    if found := list(mixture_in_words(summary)):
        yield from found
        yield (
            "A part of an epoch stands for a random part of the corpus. Each corpus's support is estimated from its "
            "own sample, so for a frequent item the parts need not add up exactly to the whole."
        )


def _parts(summary: Summary) -> list[tuple[str, list[CorpusPart]]]:
    """Goes by `models`, from which the page has dropped those whose answers look broken."""
    corpora = summary.get("corpora", {})
    return [(name, corpora[name]) for name in (model["model"] for model in summary["models"]) if name in corpora]
