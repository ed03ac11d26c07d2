"""Writes the tables, findings and notes of the report's section on facts that change."""

from collections.abc import Iterator, Mapping, Sequence

from exposure.estimates import percent
from exposure.stages.report.display.claims import ACCURACY, UNDECIDED, claim
from exposure.stages.report.display.figures import plain, share
from exposure.stages.report.display.summary import Summary
from exposure.stages.report.statistics.changing_facts import DIFFER, NOT_FOUND, Choices


def changing_tables(summary: Summary) -> list[tuple[str, str, Sequence[Mapping[str, object]]]]:
    if not (changing := summary.get("changing_facts")):
        return []
    choices = [{"model": model, **each, "case": plain(each["case"])} for model, each in _cases(summary)]
    return [
        ("newest_or_most_frequent", "Which object a model gives for a fact that changes", choices),
        ("dated_objects", "The objects of the changing facts with most support", changing["objects"]),
    ]


def changing_findings(summary: Summary) -> Iterator[str]:
    cases = list(_cases(summary))
    for model in (each["model"] for each in summary["models"]) if summary.get("changing_facts") else ():
        own = {each["case"]: each for name, each in cases if name == model}
        differ = own.get(DIFFER)
        if differ is None or differ["newest"]["value"] is None:
            yield (
                f"{UNDECIDED} to tell whether {model} gives the newest object or the most frequent: it answered for "
                f"{differ['facts'] if differ else 0:,} facts in which both have support and they differ."
            )
        else:
            yield (
                f"For {differ['facts']:,} facts the newest object is not the most frequent. {model} gives the newest "
                f"in {percent(differ['newest'])} of its answers and the most frequent in "
                f"{percent(differ['most_frequent'])}, against {share(differ['chance'])} each by chance."
            )
            yield claim(
                differ["difference"],
                ACCURACY,
                f"{model} gives one of them more often",
                f"{model} gives the newest more often than the most frequent",
                f"{model} gives the newest less often than the most frequent",
                f"{model} gives both about equally often",
            )
        if (unseen := own.get(NOT_FOUND)) and unseen["newest"]["value"] is not None:
            yield (
                f"For {unseen['facts']:,} facts the newest object has no support. {model} gives it in "
                f"{percent(unseen['newest'])} of its answers."
            )


def changing_notes(summary: Summary) -> Iterator[str]:
    if not (changing := summary.get("changing_facts")):
        return
    yield (
        f"{changing['facts']:,} facts change over time. In accuracy, any of a fact's objects is right, unless its row "
        "has answers of its own. A passage that says who once held a post may count as support for that object."
    )
    whose = {"": changing["left_out"]} | {f" for {name}": own["left_out"] for name, own in changing["models"].items()}
    for model, reasons in whose.items():
        if reasons:
            listed = "; ".join(f"{count:,} because {reason}" for reason, count in reasons.items())
            yield f"Changing facts that are left out{model}: {listed}."
    if changing["group_by"] is None:
        yield "To see their support over crawl dates, count with a column of dates, as in corpus.group_by=dump."
    elif changing["undated_documents"]:
        yield f"{changing['undated_documents']:,} documents have no {changing['group_by']}, and are in no crawl."


def _cases(summary: Summary) -> Iterator[tuple[str, Choices]]:
    """Goes by `models`, from which the page has dropped those whose answers look broken."""
    if changing := summary.get("changing_facts"):
        for name in (model["model"] for model in summary["models"]):
            yield from ((name, each) for each in changing["models"][name]["cases"])
