"""audit: a sheet for people to mark, and what their marks show."""

from collections.abc import Sequence
from typing import Any

from exposure.commands.audit_sample import Judged, agreement_of_markers, share_marked_yes
from exposure.errors import ExposureError
from exposure.estimates import probability
from exposure.facts.fitting import statement_of
from exposure.identity import fingerprint
from exposure.items.labelled import REJECTED, Marked, read_marks, sealed_id
from exposure.progress import say
from exposure.settings import Settings
from exposure.sheets import as_csv
from exposure.stages.typed_keys import require_honoured
from exposure.store.marks import random_marks
from exposure.store.records import ExtractRecord, VerifyRecord
from exposure.store.study import Study
from exposure.terminal import print_estimates

_BLIND_COLUMNS = ("mark", "claim", "text", "note", "doc_id", "subject", "relation", "object", "id")
_COLUMNS = (*_BLIND_COLUMNS, "stratum", "population")


def export_sheet(settings: Settings, table: str = "facts") -> str:
    study, name = Study(settings), f"audit/{table}.csv"
    if study.store.has_file(name):
        raise ExposureError(f"{study.store.path(name)} exists and may hold marks; move it away first")
    record = study.records.require(ExtractRecord) if table == "facts" else study.records.require(VerifyRecord)
    require_honoured(study, ["audit"])
    with study.exclusive():
        from exposure.commands.audit_sample import sample_evidence, sample_facts

        if isinstance(record, ExtractRecord):
            rows = sample_facts(study, record)
        else:
            rows = sample_evidence(study, record.threshold)
            _number(study, rows)
    if not rows:
        raise ExposureError(f"the table {table} has no row to audit")
    for row in rows:
        if row["subject"] is None:
            row.update(claim=f"{row['question']} Answer: {' or '.join(row['answers'][:3])}", relation="question")
        else:
            fact: Any = row | {"templates": row.get("templates") or []}
            row["claim"] = statement_of(fact, study.catalogue)
        if table != "facts":
            row["id"] = sealed_id(row["key"], row["stratum"], row["population"], row["sheet"], row["place"])
    study.store.write_file(name, as_csv(_COLUMNS if table == "facts" else _BLIND_COLUMNS, rows))
    say(f"audit: {len(rows):,} rows in {study.store.path(name)}. Under `mark`, write yes if the text states the claim,")
    say("and no if it does not. Go from the top, and skip no row.")
    say("Give each marker a copy, then run `exposure audit SHEET...`")
    return study.store.path(name)


def _number(study: Study, rows: Sequence[dict[str, Any]]) -> None:
    """Gives each row its place in this export. A passage that has a mark already takes that place too."""
    sheet, marks = fingerprint([row["key"] for row in rows])[:6].upper(), study.store.read("marks").to_pylist()
    for place, row in enumerate(rows, 1):
        row.update(sheet=sheet, place=place)
    drawn = {row["key"]: {"sheet": sheet, "place": row["place"]} for row in rows}
    if any(row["place"] is None and row["key"] in drawn for row in marks):
        study.store.replace(
            "marks", [row | drawn.get(row["key"], {}) if row["place"] is None else row for row in marks]
        )


def read_sheets(settings: Settings, paths: Sequence[str]) -> dict[str, Any]:
    rows, min_n = read_marks(paths), settings.report.min_n
    measures = {"precision": [row for row in rows if row.stratum != REJECTED]}
    if rejected := [row for row in rows if row.stratum == REJECTED]:
        measures["stated though rejected"] = rejected

    def judged(chosen: Sequence[Any], relation: str | None = None) -> list[Judged]:
        return [
            Judged((row.relation, row.stratum), row.population, row.marks)
            for row in chosen
            if relation in (None, row.relation)
        ]

    relations = {name: name for name in sorted({row.relation for row in rows})} | {"all": None}
    shares = {
        label: {measure: share_marked_yes(judged(chosen, relation), min_n) for measure, chosen in measures.items()}
        for label, relation in relations.items()
    }
    markers = agreement_of_markers(judged(rows), min_n)
    print_estimates("By the marks, with each stratum weighed by its size", shares)
    for pair in markers:
        kappa = "undefined" if pair["kappa"] is None else f"{pair['kappa']:.2f}"
        print(f"{' and '.join(pair['markers'])} agree on {probability(pair['agreement'])}; Cohen's kappa {kappa}")
    unmarked = sum(not row.marks for row in rows)
    if unmarked:
        print(f"{unmarked:,} of {len(rows):,} rows have no mark. A stratum with none is left out of the figures.")
    _keep_marks(Study(settings), [row for row in rows if row.key and row.marks])
    return {"relations": shares, "markers": markers, "unmarked": unmarked}


def _keep_marks(study: Study, rows: Sequence[Marked]) -> None:
    """Keeps the majority's mark on each verified passage, for `verify`. A tie is kept as no mark."""
    if not rows:
        return
    if "count" not in study.records.stored():
        say(f"audit: {study.store.location} holds no study; name one with store= to correct its support by these marks")
        return
    marks = {}
    for row in rows:
        lead = 2 * sum(row.marks.values()) - len(row.marks)
        cell = {"key": row.key, "cell": f"{row.relation}, {row.stratum}", "population": row.population}
        marks[str(row.key)] = cell | {"stated": lead > 0 if lead else None, "sheet": row.sheet, "place": row.place}
    with study.exclusive():
        earlier = {row["key"]: row for row in study.store.read("marks").to_pylist()}
        study.store.replace("marks", list((earlier | marks).values()))
    random = sum(row["key"] in marks for row in random_marks(study.store))
    if chosen := sum(row["stated"] is not None for row in marks.values()) - random:
        say(
            f"audit: {chosen:,} marks are no random sample, since earlier rows of the exported sheet have none. "
            "They settle only their own passages, and the figures above do not describe the study"
        )
    say(f"audit: kept the marks of {len(marks):,} passages. Run `exposure verify` to correct the support by them")
