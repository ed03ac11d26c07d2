"""Writes what the report says about aliases: its warnings, its notes and the rows of its tables."""

from collections.abc import Iterator, Mapping

from exposure.estimates import probability
from exposure.stages.report.display.broken_models import without_broken_models
from exposure.stages.report.display.summary import Summary
from exposure.stages.report.statistics.summary_types import AliasCheck

_LACKING = {"either": "no aliases", "object": "no aliases of the object", "subject": "no aliases of the subject"}


def alias_warnings(summary: Summary) -> list[str]:
    """Gives at most one warning for each model, about the first of its checks that calls for one."""
    failed: dict[str, AliasCheck] = {}
    for model, check in _checks(without_broken_models(summary)):
        if check["could_explain"]:
            failed.setdefault(model, check)
    key = "extract.aliases" if summary["items"]["source"] == "mined" else "items.aliases"
    return [f"{_warning(model, check)} To give the facts more names, use {key}." for model, check in failed.items()]


def alias_notes(summary: Summary) -> Iterator[str]:
    if not (aliases := summary["aliases"]):
        return
    *strata, everything = aliases["strata"]
    if everything["without_aliases"]:
        parts = (
            f"{row['without_aliases']:,} of {row['facts']:,} at {row['stratum']}" for row in strata if row["facts"]
        )
        yield (
            f"{everything['without_aliases']:,} of {everything['facts']:,} facts have no aliases, so they may be "
            f"undercounted and marked too harshly. By support: {'; '.join(parts)}."
        )
    if aliases["dominant"]:
        first = aliases["dominant"][0]
        yield (
            f"For {aliases['dominated']:,} of {everything['facts']:,} facts, one alias gives most of the documents "
            f"with both names: {first['alias']!r} adds {first['added_so']:,} of the {first['lexical_so']:,} for item "
            f"{first['item_id']}. tables/dominant_aliases.csv lists them; check that each names the right thing."
        )
    if aliases["not_recorded"]:
        yield (
            f"For {aliases['not_recorded']:,} of {everything['facts']:,} facts, what each alias adds is not known, "
            "because their scans were made by a version that did not record it."
        )


def accuracy_rows(summary: Summary) -> Iterator[Mapping[str, object]]:
    for model, check in _checks(summary):
        for row in check["strata"]:
            cells = {"model": model, "aliases_of": check["names"], **row}
            del cells["baselines_with"], cells["baselines_without"]
            sides = {"with": row["baselines_with"], "without": row["baselines_without"]}
            yield cells | {f"{name}_{side}": each for side, both in sides.items() for name, each in both.items()}


def trend_rows(summary: Summary) -> Iterator[Mapping[str, object]]:
    for model, check in _checks(summary):
        for facts, trend in check["trend"].items():
            yield {"model": model, "aliases_of": check["names"], "facts": facts, "log_odds_per_doubling": trend}


def _checks(summary: Summary) -> Iterator[tuple[str, AliasCheck]]:
    if aliases := summary["aliases"]:
        for model in summary["models"]:
            yield from ((model["model"], check) for check in aliases["checks"][model["model"]])


def _warning(model: str, check: AliasCheck) -> str:
    lowest, highest = (
        f"{row['n_without'] / row['n']:.0%} of its {row['n']:,} answers at support {row['stratum']}"
        for row in check["strata"]
        if row["stratum"] in check["ends"]
    )
    trend = {name: probability(each) for name, each in check["trend"].items()}
    return (
        f"Aliases could explain some or all of the trend of {model}. Facts with {_LACKING[check['names']]} make up "
        f"{lowest}, and {highest}. The change in the log odds of a right answer when support doubles is, for all "
        f"facts: {trend['all']}; for those with aliases: {trend['with_aliases']}; "
        f"for those without: {trend['without_aliases']}."
    )
