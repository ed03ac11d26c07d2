"""Writes what the report says about a study's languages."""

from collections.abc import Iterator, Mapping, Sequence

from exposure.estimates import percent, points
from exposure.stages.report.display.claims import UNDECIDED
from exposure.stages.report.display.summary import Summary
from exposure.stages.report.statistics.languages import NOWHERE, ONLY_ELSEWHERE, RecallAcross


def language_tables(summary: Summary) -> list[tuple[str, str, Sequence[Mapping[str, object]]]]:
    def rows(part: str) -> list[Mapping[str, object]]:
        return [
            {"model": each["model"], "asked_in": each["asked_in"], **row}
            for each in _across(summary)
            for row in dict(each)[part]  # type: ignore[attr-defined]
        ]

    return [
        (
            "languages",
            "The items in each language",
            summary["languages"]["languages"] if "languages" in summary else [],
        ),
        ("across_languages", "Accuracy by the languages that state the fact", rows("groups")),
        ("language_strata", "Accuracy by support in the language asked and in the others", rows("cells")),
    ]


def language_findings(summary: Summary) -> Iterator[str]:
    for each in _across(summary):
        groups = {row["stated"]: row for row in each["groups"]}
        elsewhere, nowhere = groups[ONLY_ELSEWHERE], groups[NOWHERE]
        asked = f"{each['model']}, asked in {_name(summary, each['asked_in'])},"
        if (difference := each["difference"])["value"] is None:
            yield (
                f"{UNDECIDED} to tell whether {asked} knows what only another language states. There are "
                f"{elsewhere['n']:,} such items, and {nowhere['n']:,} that no language states."
            )
            continue
        is_clear = (difference["low"] or 0) > 0 or (difference["high"] or 0) < 0
        yield (
            f"{asked} is right on {percent(elsewhere['accuracy'])} of the {elsewhere['n']:,} items that only another "
            f"language states, and on {percent(nowhere['accuracy'])} of the {nowhere['n']:,} that none states. "
            f"The difference is {points(difference)}{'' if is_clear else ', which may be chance'}."
        )


def languages_in_words(summary: Summary) -> Iterator[str]:
    if "languages" in summary:
        main, *others = (part["name"] for part in summary["languages"]["languages"])
        yield f"The study's language was {main}."
        if others:
            yield f"The same items were counted in a corpus of each of these languages too: {', '.join(others)}."


def language_notes(summary: Summary) -> Iterator[str]:
    if "languages" not in summary:
        return
    for part in summary["languages"]["languages"]:
        if part["without_a_name"]:
            yield (
                f"{part['without_a_name']:,} of {part['items']:,} items have no name in {part['name']}. They were "
                "neither counted nor asked in it, and are not among those with no support."
            )
    yield from summary["languages"]["limits"]
    if _across(summary):
        yield (
            "A fact that another language states is also likely to be better known everywhere, so a difference across "
            "languages shows transfer only if the corpora are all that the model read. Each other language has a "
            "report of its own, in the store's folder languages."
        )


def _across(summary: Summary) -> list[RecallAcross]:
    """Goes by `models`, from which the page has dropped those whose answers look broken."""
    models = {model["model"] for model in summary["models"]}
    return (
        [each for each in summary["languages"]["across"] if each["model"] in models] if "languages" in summary else []
    )


def _name(summary: Summary, code: str) -> str:
    return next(part["name"] for part in summary["languages"]["languages"] if part["language"] == code)
