"""Gives an earlier store's records, choices and tables the content that today's code expects."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from exposure.identity import fingerprint
from exposure.own_files import LIST, OwnFiles
from exposure.settings import REMOVED_KEYS, REMOVED_METHODS
from exposure.store.bands import UNRANKED
from exposure.store.choices import LAST_COMMAND, keys_of
from exposure.store.readings import key_of_reading, reads_in
from exposure.store.schemas import SCHEMAS, conformed
from exposure.store.scratch import DiskList
from exposure.store.tables import Store, one_of

REWRITTEN = ("stages", "choices", "reading_support")
# The keys of `shard_evidence` have changed too. It is made again from the verdicts when it is needed.
RETIRED = ("shard_support", "weighted_support", "shard_evidence", "checked_scans")

# Format 1 recorded no versions of the code. These are the ones that it stands for.
_FIRST_VERSIONS = {
    "extract": {"mentions": 2, "facts": 1},
    "items": {"items": 1},
    "count": {"counts": 1, "candidates": 1},
    "verify": {"verdicts": 2, "support": 1},
    "ask": {"questions": 1},
    "answer": {"answers": 1},
    "score": {"scores": 1},
}
# The names under which a record has the keys of its stage.
_RECORDED_KEYS = {
    "extract": {"threshold": "extract.threshold", "extractors": "extract.extractors", "tagger": "tagger.name"},
    "count": {name: f"count.{name}" for name in ("window", "candidates", "best", "crop")}
    | {name: f"corpus.{name}" for name in ("text_column", "skip_damaged", "where", "group_by")}
    | {"seed": "seed"},
}
_UNSET_IN_FORMAT_1: dict[str, Any] = {"crop": None, "where": None, "group_by": []}
_JUDGE_FOR_A_GPU = "Qwen/Qwen3-14B"
# What a report's files always held, by which they are told from the user's.
_SIGNS = {
    "summary.json": b'"provenance": {',
    "index.html": b"<title>Recall by exposure</title>",
    "method.tex": b"Exposure",
}
_SIGNS_BY_KIND = {
    "csv": BOM_UTF8,
    "tex": b"Ranges are 95 percent intervals",
    "pdf": b"Matplotlib",
    "svg": b"Matplotlib",
}
_TABLES = """
    strata trends relations ranking predictors buckets given_count_accuracy comparisons checkpoints learning recency
    variants retrieval nanoknow distractors calibration relation_calibration recalibration errors gaps corpora groups
    filters languages across_languages language_strata newest_or_most_frequent dated_objects zeros stratum_doubt
    given_counts aliases alias_accuracy alias_trends dominant_aliases
    add_data lost_items objects_by_crawl support_by_corpus support_by_language
"""
_FIGURES = """
    strata learning recency given_counts ranking retrieval reliability risk_coverage predictors conditions distractors
    objects_over_time
"""

Row = dict[str, Any]


def rewrite(old: Store, new: Store) -> None:
    """Writes the tables of `REWRITTEN` into `new`, which may be `old` itself.

    The records come last, since the other two are made from them as they were.
    """
    records = {
        row["stage"]: row | {"inputs": json.loads(row["inputs"]), "details": json.loads(row["details"])}
        for row in old.rows("stages")
    }
    details = {stage: record["details"] for stage, record in records.items()}
    choices = _choices(old, details)
    if choices:
        new.replace("choices", [{"key": key, "value": json.dumps(value)} for key, value in choices.items()])
    if "verify" in records and "verifiers" not in details["verify"]:
        _move_readings(old, new, records["verify"])
    elif new is not old:
        old.copy_to(new, "reading_support", "true")
    if old.exists("stages"):
        new.replace("stages", [_record(stage, records) for stage in records])


def fill_in(store: Store) -> None:
    """Adds what earlier counts lack. They knew only exact names, and those of format 1 had a single band."""
    if any(store.rows("counts", ["shard"], "kept_below IS NOT NULL")):
        rows = store.rows("counts", where="kept_below IS NOT NULL")
        unranked = DiskList(row | {"band": UNRANKED, "documents": row["lexical_so"]} for row in rows)
        store.write_rows("band_counts", unranked, "overwrite", f"band = {UNRANKED}")
    for name in filter(store.exists, ("support", "group_support")):
        store.open_for_writing(name).update({"co_mentions": "lexical_so"}, predicate="co_mentions IS NULL")


def list_own_files(store: Store) -> None:
    """Earlier releases kept no list of the files that they wrote, so those are recognised by name and content."""
    signs = _SIGNS | {
        f"{folder}/{name}.{kind}": _SIGNS_BY_KIND[kind]
        for folder, names, kinds in (("tables", _TABLES, ("csv", "tex")), ("figures", _FIGURES, ("csv", "pdf", "svg")))
        for name in names.split()
        for kind in kinds
    }

    def of_a_report(folder: OwnFiles) -> list[str]:
        return [name for name, sign in signs.items() if sign in (folder.read(name) or b"")]

    report = OwnFiles(store.path("report"), of_a_report)
    summary = report.read("summary.json") or b""
    if b'"min_n": ' in summary and _SIGNS["summary.json"] in summary and report.read(LIST) is None:
        report.write({}, keep_others=True)
    if store.inside("errors").exists("stages"):
        OwnFiles(store.path("errors"), lambda _: ["items.json"]).write({}, keep_others=True)


def _record(stage: str, records: Mapping[str, Row]) -> Row:
    inputs, details = dict(records[stage]["inputs"]), dict(records[stage]["details"])
    details.setdefault("code_versions", _FIRST_VERSIONS.get(stage, {}))
    if stage == "verify":
        details.setdefault("verifiers", details["settings"]["verifiers"])
        details["settings"] = _todays_section("verify", details["settings"])
    elif stage == "ask":
        # Format 1 did not record which `verify` the questions came from.
        inputs.setdefault("verify", records["verify"]["fingerprint"] if "verify" in records else "unknown")
    elif stage == "score":
        details["has_spans"] = details["code_versions"]["scores"] > 1
    return records[stage] | {"inputs": json.dumps(inputs), "details": json.dumps(details)}


def _choices(store: Store, details: Mapping[str, Row]) -> Row:
    choices: Row = dict(_choices_of_format_1(store, details)) | dict(_keys_of_stages(details))
    choices |= {row["key"]: json.loads(row["value"]) for row in store.rows("choices")}
    for section, name in (("extract", "extractors"), ("verify", "verifiers"), ("verify", "questions")):
        if (key := f"{section}.{name}") in choices:
            choices[key] = _todays_section(section, {name: choices[key]})[name]
    # Until scores of version 3, `rules` was the default and no choice of the user's.
    if choices.get("score.judge") == "rules" and details.get("score", {}).get("code_versions", {}).get("scores", 1) < 3:
        del choices["score.judge"]
    if command := choices.get(LAST_COMMAND):
        settings = command["settings"]
        settings |= {section: _todays_section(section, settings[section]) for section in ("extract", "verify")}
    return choices


def _choices_of_format_1(store: Store, details: Mapping[str, Row]) -> Iterator[tuple[str, object]]:
    """Format 1 kept no choices, but its records and answers show most of them."""
    old = {stage: each for stage, each in details.items() if "code_versions" not in each}
    if "extract" in old:
        yield "extract.extractors", old["extract"]["extractors"]
    if "verify" in old and old["verify"]["method"] != "qrels":
        used = old["verify"]["settings"]
        yield from ((f"verify.{name}", used[name]) for name in ("verifiers", "questions"))
        if "llm" in old["verify"]["revisions"]:
            yield "verify.model", [used["model"]]
    if "score" in old and (judge := old["score"]["judge"]) != "rules":
        yield "score.judge", "llm"
        yield "score.model", [{"name": judge} | ({"engine": "vllm"} if judge == _JUDGE_FOR_A_GPU else {})]
    if "answer" in old:
        engines = {row["model"]: row["engine"] for row in store.rows("answers", ["model", "engine"])}
        # A server's address was not stored, and the default one may be another server.
        local = [name for name in reads_in(store) if engines.get(name) in ("transformers", "vllm")]
        if local:
            yield "model", [{"name": name, "engine": engines[name]} for name in local]


def _keys_of_stages(details: Mapping[str, Row]) -> Iterator[tuple[str, Row]]:
    """The values that each stage finished with, as far as its record tells."""
    for stage, own in details.items():
        used = {f"{stage}.{name}": value for name, value in own.get("settings", {}).items()}
        model = used.pop(f"{stage}.model", {})
        used |= {f"{stage}.model.{name}": model[name] for name in ("name", "revision") if name in model}
        if stage == "score":
            used["score.judge"] = own["judge"] if own["judge"] in ("rules", "trained") else "llm"
        used |= recorded_keys(stage, own)
        if used:
            yield keys_of(stage), {key: [value] for key, value in used.items()}


def recorded_keys(stage: str, details: Row) -> Row:
    """The keys that a record of `extract` or `count` has, under the names by which they are typed."""
    if details.get("source", "corpus") != "corpus":
        return {}
    known = _UNSET_IN_FORMAT_1 | details
    return {key: known[name] for name, key in _RECORDED_KEYS.get(stage, {}).items() if name in known}


def _todays_section(section: str, keys: Mapping[str, Any]) -> Row:
    """The keys of `extract` or `verify` without those that are gone. A method that is gone gives way to today's."""
    kept = {name: value for name, value in keys.items() if f"{section}.{name}" not in REMOVED_KEYS}
    for name in kept.keys() & {"extractors", "verifiers"}:
        kept[name] = [each for each in kept[name] if each not in REMOVED_METHODS] or ["relation"]
    if "questions" in kept:
        kept["questions"] = REMOVED_METHODS.get(kept["questions"], kept["questions"])
    # Both releases had a key `nli_model`. Their reader was one on the hub, and their "shipped" model is now "masked".
    if "nli_model" in keys and section == "verify":
        kept["reader_model"] = "answers"
    elif "nli_model" in keys and kept.get("relation_model") == "shipped":
        kept["relation_model"] = "masked"
    return kept


def _move_readings(old: Store, new: Store, verified: Row) -> None:
    """Weighted readings keep their keys. Of the plain sets of shards, those that a model has read are kept."""
    details, parts = verified["details"], [_retired(old, "weighted_support", "true")]
    estimation = []
    if "error_rates" in details:
        version, settings = ("support", details["code_versions"]["support"]), details["settings"]
        estimation = [version, settings["rounds"], settings["margin"], details["error_rates"]]
    for shards in {tuple(read) for read in reads_in(old).values() if isinstance(read, list)}:
        key = fingerprint(verified["inputs"]["count"], details["method"], shards, *estimation)
        rows = _retired(old, "shard_support", one_of("shard_set", [key]))
        parts.append(
            rows.set_column(0, "reading", pa.repeat(key_of_reading(verified["fingerprint"], [*shards]), len(rows)))
        )
    if any(map(len, parts)):
        new.replace("reading_support", pa.concat_tables(parts))


def _retired(store: Store, table: str, where: str) -> pa.Table:
    schema = SCHEMAS["reading_support"]
    return (
        conformed(pa.table(store.open(table).scan(None, where)), schema)
        if store.exists(table)
        else schema.empty_table()
    )
