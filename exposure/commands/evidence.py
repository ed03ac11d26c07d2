"""evidence: a fact's counts and passages, straight from the tables and with no JVM."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from exposure.errors import ExposureError
from exposure.items.rows import find_id
from exposure.language.names import searched_aliases
from exposure.language.packs import Language, language_of
from exposure.rows import AliasRow, EvidenceRow, ItemRow, SupportRow
from exposure.settings import Settings
from exposure.stages.count.plan import spellings_of
from exposure.stages.count.spelling import spells, split_signs
from exposure.stages.typed_keys import require_honoured
from exposure.stages.verify.error_rates import SAMPLING_ONLY
from exposure.store.alias_counts import FORM_ROLES, additions_in, forms_in
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.study import Study
from exposure.store.tables import Store, one_of

_MAX_FACTS = 20

# Corpus text must not reach a terminal as escape sequences.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def show_evidence(settings: Settings, subject: str) -> None:
    """Prints the counts and the verified passages of the items that match `subject`, which may also be an item's id."""
    study = Study(settings)
    language = language_of(study.records.require(CountRecord).language)
    require_honoured(study, ["evidence"])
    store, shards = study.store, study.records.require(VerifyRecord).shards
    if settings.corpus.is_narrowed:
        raise ExposureError("evidence shows the shards that verify last saw; choose others with `exposure verify`")
    item_ids = _find(store, subject)
    chosen = one_of("item_id", item_ids[:_MAX_FACTS])
    items, support = (store.read(table, where=chosen).sort_by("item_id").to_pylist() for table in ("items", "support"))
    passages = (
        store.read("evidence", where=chosen).sort_by([("score", "descending"), ("rank", "ascending")]).to_pylist()
    )
    with_aliases = one_of("item_id", [item["item_id"] for item in items if _aliases_of(item, language)])
    additions = additions_in(
        store, shards, store.read("support", ["item_id", "lexical_so"], with_aliases), with_aliases
    )
    tables = passages, additions.rows.to_pylist(), forms_in(store, shards, chosen).to_pylist()
    for item, counts in zip(items, support, strict=True):
        own, added, forms = ([row for row in rows if row["item_id"] == item["item_id"]] for rows in tables)
        known = None if item["item_id"] in additions.unknown else added
        _print_item(item, counts, own, len(shards), language, known, forms)
    if len(item_ids) > _MAX_FACTS:
        print(f"{len(item_ids) - _MAX_FACTS:,} more facts match; give a fuller name or an item id.")


def print_changes(changes: Sequence[tuple[ItemRow, SupportRow, SupportRow]]) -> None:
    """Prints a line for each item, with its support before and after a correction."""
    for item, *supports in changes:
        before, after = (_with_bounds(row["support"], row["support_low"], row["support_high"]) for row in supports)
        print(f"{_safe(item['item_id'])}  {_title(item)}: support was {before}, and is now {after}")


def _find(store: Store, subject: str) -> list[str]:
    """Tries the text as a subject, an item id, an alias, and then a part of a subject or question."""
    items = store.read("items", ["item_id", "subject", "subject_aliases", "question"])
    aliases = items["subject_aliases"].combine_chunks()
    wanted = unicodedata.normalize("NFC", subject).replace("’", "'").lower()

    def plain(names: pa.Array) -> pa.Array:
        return pc.utf8_lower(pc.replace_substring(pc.utf8_normalize(names, "NFC"), "’", "'"))

    subjects = plain(pc.coalesce(items["subject"], items["question"]))
    for found in (
        items.filter(pc.equal(subjects, wanted)),
        items.filter(pc.equal(items["item_id"], find_id(subject, set(items["item_id"].to_pylist())) or subject)),
        items.take(pc.list_parent_indices(aliases).filter(pc.equal(plain(aliases.flatten()), wanted))),
        items.filter(pc.match_substring(subjects, wanted)),
    ):
        if len(found):
            return sorted(set(found["item_id"].to_pylist()))
    raise ExposureError(f"no item in {store.location} has the subject {subject!r}")


def _print_item(
    item: ItemRow,
    counts: SupportRow,
    passages: Sequence[EvidenceRow],
    shards: int,
    language: Language,
    added: Sequence[AliasRow] | None,
    forms: Sequence[AliasRow],
) -> None:
    """`added` has what the item's aliases add to its counts, and is None if that is not known."""
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(_title(item), style="bold")
    sites = "" if counts["sites"] is None else f"; both names on {counts['sites']:,} sites"
    console.print(_safe(f"item {item['item_id']}; {shards:,} shards{sites}"))
    _print_counts(console, item, counts, passages)
    if _aliases_of(item, language) and added is None:
        console.print("What each alias adds is not known: the scan holds no counts by alias.")
    elif added:
        _print_aliases(console, item, added, passages, language)
    for role, name in zip(FORM_ROLES, (item["subject"], item["object"]), strict=True):
        if listed := [f"{row['alias']} ({row['documents']:,})" for row in forms if row["role"] == role]:
            console.print(_safe(f"Documents added by other forms of {name}: {', '.join(listed)}"), soft_wrap=True)
    flagged = {"Too common to mean much": counts["common_names"], "Not searched for": counts["ignored_names"]}
    for label, names in flagged.items():
        if names:
            console.print(_safe(f"{label}: {', '.join(names)}"))
    _print_passages(console, passages)


def _print_counts(console: Console, item: ItemRow, counts: SupportRow, passages: Sequence[EvidenceRow]) -> None:
    if item["subject"] is None:
        documents = {"answer, in a relevant passage": (counts["lexical_so"], counts["distinct_lexical_so"])}
    else:
        documents = {
            "subject": (counts["subject_frequency"], counts["distinct_subject_frequency"]),
            "object": (counts["object_frequency"], counts["distinct_object_frequency"]),
            "both names (S-O)": (counts["lexical_so"], counts["distinct_lexical_so"]),
            "and a cue (S-R-O)": (counts["lexical_sro"], counts["distinct_lexical_sro"]),
        }
        if counts["co_mentions"] is not None:
            documents["both, by any form"] = counts["co_mentions"], counts["distinct_co_mentions"]
    table = Table("", Column("documents", justify="right"), Column("distinct", justify="right"), box=box.SIMPLE_HEAD)
    for label, numbers in documents.items():
        table.add_row(label, *map(_number, numbers))
    table.add_row(
        "support (95%)",
        _with_bounds(counts["support"], counts["support_low"], counts["support_high"]),
        _with_bounds(counts["distinct_support"], counts["distinct_support_low"], counts["distinct_support_high"]),
    )
    if is_corrected := counts["error_rates"] not in (None, SAMPLING_ONLY):
        table.add_row("uncorrected", _number(counts["support_uncorrected"]), "")
    table.add_row("strength", _number(counts["support_strength"]), _number(counts["distinct_support_strength"]))
    console.print(table)
    if counts["verified"]:
        covered = f"and the verifier's errors ({counts['error_rates']} rates)" if is_corrected else "only"
        read = f"The verifier read {counts['verified']:,} and accepted {counts['supported']:,}."
        if marked := sum(bool(row["marked"]) for row in passages):
            read = (
                f"Of {counts['verified']:,} that were read, {counts['supported']:,} state it; people marked {marked:,}."
            )
        if counts["finding"] == "all_read" and counts["support"] == counts["supported"]:
            console.print(f"Every document was read, so the support is the {counts['supported']:,} that state it.")
        console.print(f"{read} The interval covers sampling {covered}.", soft_wrap=True)


def _print_passages(console: Console, passages: Sequence[EvidenceRow]) -> None:
    """A passage that is in several documents is shown once."""
    copies: dict[object, list[EvidenceRow]] = defaultdict(list)
    for row in passages:
        copies[row["passage"] or row["doc_id"], row["supported"], row["marked"]].append(row)
    for row, *others in copies.values():
        where = row["doc_id"] + (f" and {len(others):,} other documents" if others else "")
        verdict = {True: "states it", False: "does not state it", None: "no verdict"}[row["supported"]]
        why = row["reason"] or f"{row['score']:.2f}"
        why = f"as marked; the verifier gave {why}" if row["marked"] else why
        console.print(_safe(f"{verdict} ({why}), {where}"), style="green" if row["supported"] else "red")
        console.print(_highlighted(row, brackets=console.color_system is None), end="\n\n")


def _title(item: ItemRow) -> str:
    is_fact = item["subject"] is not None
    parts = [item["subject"], item["relation"], item["object"]] if is_fact else [item["question"], *item["answers"][:3]]
    return _safe(" | ".join(map(str, parts)))


def _aliases_of(item: ItemRow, language: Language) -> list[tuple[str, str]]:
    """Returns the role and the text of each alias that is searched for."""
    if item["subject"] is None:
        return []
    sides = {
        "subject": (item["subject"], item["subject_aliases"], item["object"]),
        "object": (item["object"], item["object_aliases"], item["subject"]),
    }
    return [(role, alias) for role, names in sides.items() for alias in searched_aliases(*names, language)]


def _print_aliases(
    console: Console, item: ItemRow, added: Sequence[AliasRow], passages: Sequence[EvidenceRow], language: Language
) -> None:
    headings = ("documents", "adds to S-O", "to S-R-O", "passages stating it")
    table = Table("alias", "of", *(Column(each, justify="right") for each in headings), box=box.SIMPLE_HEAD)
    for row in sorted(added, key=lambda row: row["alias"] is None):
        sums = _number(row["added_so"]), _number(row["added_sro"])
        if row["role"] and row["alias"]:
            verdicts = _verdicts_with(row["role"], row["alias"], passages, language)
            sample = f"{sum(verdicts)} of {len(verdicts)}" if verdicts else "none verified"
            table.add_row(_safe(row["alias"]), row["role"], _number(row["documents"]), *sums, sample)
        else:
            table.add_row("all together", "", "", *sums, style="italic")
    console.print(table)
    found = {(row["role"], row["alias"]) for row in added}
    if idle := [alias for role, alias in _aliases_of(item, language) if (role, alias) not in found]:
        console.print(_safe(f"In none of these documents: {', '.join(idle)}"))
    for row in added:
        if row["dominates"]:
            share = f"{row['added_so']:,} of the {row['lexical_so']:,} documents with both names"
            warning = f"The alias {row['alias']!r} dominates: it adds {share}. Check that it means the {row['role']}."
            console.print(_safe(warning), style="yellow", soft_wrap=True)


def _verdicts_with(role: str, alias: str, passages: Sequence[EvidenceRow], language: Language) -> list[bool]:
    """Returns the verdicts on the passages in which this alias is the name that the verifier was shown."""
    forms, verdicts = [split_signs(each)[1] for each in spellings_of(alias, language)], []
    for row in passages:
        span = (
            (row["subject_start"], row["subject_end"])
            if role == "subject"
            else (row["object_start"], row["object_end"])
        )
        written = (row["passage"] or "")[slice(*span)]
        if row["supported"] is not None and any(spells(written, form, language) for form in forms):
            verdicts.append(row["supported"])
    return verdicts


def _highlighted(row: EvidenceRow, brackets: bool) -> Text:
    """Marks the two names in colour, and with `brackets` also as [[name]], for output that has no colour."""
    passage, text, position = _safe(row["passage"] or ""), Text(), 0
    names = [
        (row["subject_start"], row["subject_end"], "bold cyan"),
        (row["object_start"], row["object_end"], "bold yellow"),
    ]
    found = [(start, end, style) for start, end, style in names if passage and start is not None and end is not None]
    for start, end, style in sorted(found):
        text.append(passage[position:start])
        text.append(f"[[{passage[start:end]}]]" if brackets else passage[start:end], style)
        position = end
    return text.append(passage[position:])


def _with_bounds(*numbers: float | None) -> str:
    value, low, high = map(_number, numbers)
    return value if low == high else f"{value} ({low} to {high})"


def _number(value: float | None) -> str:
    return "unknown" if value is None else f"{value:,.1f}".removesuffix(".0")


def _safe(text: str) -> str:
    return _CONTROL.sub(" ", text)
