"""audit: exports a seeded, stratified sample as a sheet for people to mark, and reads what their marks show."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from exposure.errors import ExposureError
from exposure.estimates import Estimate, no_estimate, probability, rate, wilson
from exposure.facts.fitting import statement_of
from exposure.identity import fingerprint
from exposure.items.labelled import ACCEPTED, REJECTED, Marked, read_marks, sealed_id
from exposure.progress import say
from exposure.settings import Settings
from exposure.sheets import as_csv
from exposure.stages.extract.facts import stratum_number
from exposure.stages.typed_keys import require_honoured
from exposure.store.candidates import with_keys
from exposure.store.marks import random_marks
from exposure.store.records import ExtractRecord, VerifyRecord
from exposure.store.study import Study
from exposure.terminal import print_estimates

# A sheet of evidence is blind: it hides each row's stratum, which would tell the marker what the verifier said.
_BLIND_COLUMNS = ("mark", "claim", "text", "note", "doc_id", "subject", "relation", "object", "id")
_COLUMNS = (*_BLIND_COLUMNS, "stratum", "population")


def export_sheet(settings: Settings, table: str = "facts") -> str:
    """Writes a sample of the table "facts" or "evidence" as a sheet in the store, and returns its path."""
    study, name = Study(settings), f"audit/{table}.csv"
    if study.store.has_file(name):
        raise ExposureError(f"{study.store.path(name)} exists and may hold marks; move it away first")
    record = study.records.require(ExtractRecord) if table == "facts" else study.records.require(VerifyRecord)
    require_honoured(study, ["audit"])
    with study.exclusive():
        if isinstance(record, ExtractRecord):
            rows = _sample_facts(study, record)
        else:
            rows = _sample_evidence(study, record.threshold)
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


def _sample_facts(study: Study, extracted: ExtractRecord) -> list[dict[str, Any]]:
    """Samples facts from each relation and frequency band, each with one of its sentences drawn at random."""
    frames = study.frames  # Spark must be running before any column is built
    names = F.array(*(F.lit(f"seen in {name}") for name in study.strata.names))
    facts = frames.read("facts").withColumns(
        {"stratum": names[stratum_number("documents", study.settings.strata)], "key": F.col("fact_id")}
    )
    draw = F.xxhash64(F.lit(study.settings.seed), "shard", "row", "start").alias("draw")
    chosen = _stratified(study, facts)
    sentences = (
        study.frames.read("mentions")
        .where(F.col("shard").isin(extracted.shards) & (F.col("score") >= extracted.threshold))
        .join(chosen.select("fact_id"), "fact_id", "left_semi")
        .groupBy("fact_id")
        .agg(F.min(F.struct(draw, F.col("sentence").alias("text"), "doc_id")).alias("one"))
        .select("fact_id", "one.text", "one.doc_id")
    )
    return _shuffled(chosen.join(sentences, "fact_id", "inner"))


def _sample_evidence(study: Study, threshold: float) -> list[dict[str, Any]]:
    """Samples the passages that the verifier accepted and rejected in each relation, however they were marked."""
    items = study.frames.read("items").select(
        "item_id", "subject", "relation", "object", "templates", "question", "answers"
    )
    evidence = (
        with_keys(study, study.frames.read("evidence"))
        .where(F.col("score").isNotNull() & F.col("passage").isNotNull())
        # Nobody should have to mark the copies of one passage.
        .withColumn("copy", F.row_number().over(Window.partitionBy("item_id", "passage").orderBy("rank")))
        .where(F.col("copy") == 1)
        .join(items, "item_id", "inner")
        .withColumns(
            {
                "stratum": F.when(F.col("score") >= threshold, ACCEPTED).otherwise(REJECTED),
                "text": F.col("passage"),
            }
        )
    )
    return _shuffled(_stratified(study, evidence))


def _stratified(study: Study, rows: DataFrame) -> DataFrame:
    cell = Window.partitionBy("relation", "stratum")
    return (
        rows.withColumn("draw", F.xxhash64(F.lit(study.settings.seed), "key"))
        .withColumn("population", F.count("*").over(cell))
        .withColumn("place", F.row_number().over(cell.orderBy("draw", "key")))
        .where(F.col("place") <= study.settings.audit.per_stratum)
    )


def _shuffled(rows: DataFrame) -> list[dict[str, Any]]:
    """Shuffles, so that a half-marked sheet is still a sample and no row's place shows its stratum.

    The "r" stops Excel reading an id as a number.
    """
    named = rows.withColumn("id", F.concat(F.lit("r"), "key"))
    return [row.asDict() for row in named.orderBy(F.xxhash64("draw"), "key").collect()]


def _number(study: Study, rows: Sequence[dict[str, Any]]) -> None:
    """Gives each row its place in this export, by which marks are later known to be a random sample.

    A stored mark that has no place yet gets that of its passage.
    """
    sheet, marks = fingerprint([row["key"] for row in rows])[:6].upper(), study.store.read("marks").to_pylist()
    for place, row in enumerate(rows, 1):
        row.update(sheet=sheet, place=place)
    drawn = {row["key"]: {"sheet": sheet, "place": row["place"]} for row in rows}
    if any(row["place"] is None and row["key"] in drawn for row in marks):
        study.store.replace(
            "marks", [row | drawn.get(row["key"], {}) if row["place"] is None else row for row in marks]
        )


def read_sheets(settings: Settings, paths: Sequence[str]) -> dict[str, Any]:
    """Prints and returns the precision and the markers' agreement, and keeps the marks on passages for `verify`."""
    rows, min_n = read_marks(paths), settings.report.min_n
    measures = {"precision": [row for row in rows if row.stratum != REJECTED]}
    if rejected := [row for row in rows if row.stratum == REJECTED]:
        measures["stated though rejected"] = rejected

    shares = {
        relation: {
            measure: _share_marked_yes([row for row in chosen if relation in ("all", row.relation)], min_n)
            for measure, chosen in measures.items()
        }
        for relation in [*sorted({row.relation for row in rows}), "all"]
    }
    markers = _agreement_of_markers(rows, min_n)
    print_estimates("By the marks, with each stratum weighed by its size", shares)
    for pair in markers:
        kappa = "undefined" if pair["kappa"] is None else f"{pair['kappa']:.2f}"
        print(f"{' and '.join(pair['markers'])} agree on {probability(pair['agreement'])}; Cohen's kappa {kappa}")
    unmarked = sum(not row.marks for row in rows)
    if unmarked:
        print(f"{unmarked:,} of {len(rows):,} rows have no mark. A stratum with none is left out of the figures.")
    _keep_marks(Study(settings), [row for row in rows if row.key and row.marks])
    return {"relations": shares, "markers": markers, "unmarked": unmarked}


def _share_marked_yes(rows: Sequence[Marked], min_n: int) -> Estimate:
    """Estimates the share of yes in the whole population, by weighting each relation and stratum by its size.

    A row on which people differ counts as the share of them who said yes.
    The interval is Wilson's, with Kish's effective sample size.
    """
    cells: dict[tuple[str, str], list[Marked]] = defaultdict(list)
    for row in rows:
        if row.marks:
            cells[row.relation, row.stratum].append(row)
    marked = [row for cell in cells.values() for row in cell]
    if len(marked) < min_n:
        return no_estimate(len(marked))
    weights = [row.population / len(cells[row.relation, row.stratum]) for row in marked]
    share = fmean([fmean(row.marks.values()) for row in marked], weights)
    low, high = wilson(share, sum(weights) ** 2 / sum(weight**2 for weight in weights))
    return Estimate(n=len(marked), value=share, low=low, high=high)


def _agreement_of_markers(rows: Sequence[Marked], min_n: int) -> list[dict[str, Any]]:
    """Compares each pair of people. Cohen's kappa is undefined, and so None, if the two only ever gave one mark."""
    from sklearn.metrics import cohen_kappa_score

    pairs = []
    for one, other in combinations(sorted({marker for row in rows for marker in row.marks}), 2):
        both = [(row.marks[one], row.marks[other]) for row in rows if {one, other} <= row.marks.keys()]
        has_kappa = len(both) >= min_n and len({mark for pair in both for mark in pair}) > 1
        pairs.append(
            {
                "markers": [one, other],
                "agreement": rate([first == second for first, second in both], min_n),
                "kappa": float(cohen_kappa_score(*zip(*both, strict=True))) if has_kappa else None,
            }
        )
    return pairs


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
