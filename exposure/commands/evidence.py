"""evidence: a fact's counts and passages, straight from the tables and with no JVM."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue, fill
from exposure.facts.fitting import statement_of, why_unfit
from exposure.items.finder import ItemFinder
from exposure.items.item import title_of
from exposure.items.questions import GIVEN, TEMPLATE, why_unaskable, write_question
from exposure.language.names import searched_aliases
from exposure.language.packs import Language, language_of
from exposure.models.verifiers.relation import tested_statement
from exposure.progress import say
from exposure.rows import AliasRow, EvidenceRow, ItemRow, QuestionRow, SupportRow
from exposure.settings import Settings
from exposure.stages.count.plan import spellings_of
from exposure.stages.count.spelling import spells, split_signs
from exposure.stages.typed_keys import require_honoured
from exposure.stages.verify.error_rates import SAMPLING_ONLY
from exposure.stages.verify.verdicts import fingerprint_of_wording
from exposure.store.alias_counts import FORM_ROLES, additions_in, forms_in
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.study import Study
from exposure.store.tables import one_of
from exposure.terminal import plain_console, printable

_MAX_FACTS, _MAX_ANSWERS = 20, 3


def show_evidence(settings: Settings, words: str) -> None:
    """Prints the counts and the verified passages of the items that `words` name, which may also be an item's id."""
    study = Study(settings)
    language = language_of(study.records.require(CountRecord).language)
    require_honoured(study, ["evidence"])
    verified = study.records.require(VerifyRecord)
    store, shards = study.store, verified.shards
    if settings.corpus.is_narrowed:
        raise ExposureError("evidence shows the shards that verify last saw; choose others with `exposure verify`")
    catalogue = _catalogue_of(verified, language)
    if not (item_ids := ItemFinder(partial(store.rows, "items"), catalogue).search(words)):
        raise ExposureError(f"no item in {store.location} has the subject, alias, statement, question or id {words!r}")
    chosen = one_of("item_id", item_ids[:_MAX_FACTS])
    items, support = (store.read(table, where=chosen).sort_by("item_id").to_pylist() for table in ("items", "support"))
    passages = (
        store.read("evidence", where=chosen).sort_by([("score", "descending"), ("rank", "ascending")]).to_pylist()
    )
    with_aliases = one_of("item_id", [item["item_id"] for item in items if _aliases_of(item, language)])
    additions = additions_in(
        store, shards, store.read("support", ["item_id", "lexical_so"], with_aliases), with_aliases
    )
    asked = store.read("questions", where=chosen).sort_by("question_id") if "ask" in study.records.current() else None
    tables = passages, additions.rows.to_pylist(), forms_in(store, shards, chosen).to_pylist()
    for item, counts in zip(items, support, strict=True):
        own, added, forms = ([row for row in rows if row["item_id"] == item["item_id"]] for rows in tables)
        known = None if item["item_id"] in additions.unknown else added
        questions = [row for row in asked.to_pylist() if row["item_id"] == item["item_id"]] if asked else []
        sentences = [*_statements(item, catalogue, verified), *_questions(item, catalogue, questions)]
        _print_item(item, sentences, counts, own, len(shards), language, known, forms)
    if len(item_ids) > _MAX_FACTS:
        print(f"{len(item_ids) - _MAX_FACTS:,} more items match; give a fuller name, or subject | relation | object.")


def print_changes(changes: Sequence[tuple[ItemRow, SupportRow, SupportRow]]) -> None:
    """Prints a line for each item, with its support before and after a correction."""
    for item, *supports in changes:
        before, after = (_with_bounds(row["support"], row["support_low"], row["support_high"]) for row in supports)
        print(f"{printable(title_of(item))}: support was {before}, and is now {after}")


def _catalogue_of(verified: VerifyRecord, language: Language) -> Catalogue:
    """The relations that `verify` used. Evidence is also read far from their files, and then has the built-in ones."""
    try:
        return Catalogue.load(verified.relation_files, language=language)
    except ExposureError as error:
        say(f"evidence: {error}")
        return Catalogue.load(language=language)


def _statements(item: ItemRow, catalogue: Catalogue, verified: VerifyRecord) -> Iterator[str]:
    """Says what the item claims, and the words in which each verifier was asked about it."""
    if item["subject"] is None:
        yield f"Tested: whether a passage answers the question with {' or '.join(item['answers'][:_MAX_ANSWERS])}"
        return
    name, wording = fingerprint_of_wording(catalogue, item["relation"], item["templates"])
    if verified.relations.get(name, wording) != wording:
        yield "Tested: a wording of the relation that has since been changed or lost"
        return
    relation = catalogue.describe(item["relation"], item["templates"])
    plain = fill(relation.hypotheses[0], item["subject"], item["object"])
    used = verified.settings["verifiers"] if verified.identities else []
    tested = {each: tested_statement(item, catalogue) if each == "relation" else plain for each in used}
    if not why_unfit(item, catalogue) and (statement := statement_of(item, catalogue)) not in tested.values():
        yield f"Statement: {statement}"
    for verifier, text in tested.items():
        yield f"Tested by {verifier}: {text}" if len(tested) > 1 else f"Tested: {text}"


def _questions(item: ItemRow, catalogue: Catalogue, stored: Sequence[QuestionRow]) -> Iterator[str]:
    """Gives the questions that `ask` wrote, or else the plain one that it would write."""
    plain = write_question(item, catalogue)
    rows = sorted(stored or filter(None, [plain]), key=lambda row: (row["kind"] not in (TEMPLATE, GIVEN), row["kind"]))
    for kind, question in dict.fromkeys((row["kind"], row["question"]) for row in rows):
        if question != title_of(item):
            yield f"Question: {question}" if kind in (TEMPLATE, GIVEN) else f"Question ({kind}): {question}"
    if not rows:
        yield f"Question: none ({why_unaskable(item, catalogue) or 'every wording gives the answer away'})"


def _print_item(
    item: ItemRow,
    sentences: Sequence[str],
    counts: SupportRow,
    passages: Sequence[EvidenceRow],
    shards: int,
    language: Language,
    added: Sequence[AliasRow] | None,
    forms: Sequence[AliasRow],
) -> None:
    """`added` has what the item's aliases add to its counts, and is None if that is not known."""
    console = plain_console()
    console.print(printable(title_of(item)), style="bold", soft_wrap=True)
    console.print(*map(printable, sentences), sep="\n", soft_wrap=True)
    sites = "" if counts["sites"] is None else f"; both names on {counts['sites']:,} sites"
    console.print(printable(f"item {item['item_id']}; {shards:,} shards{sites}"))
    _print_counts(console, item, counts, passages)
    if _aliases_of(item, language) and added is None:
        console.print("What each alias adds is not known: the scan holds no counts by alias.")
    elif added:
        _print_aliases(console, item, added, passages, language)
    for role, name in zip(FORM_ROLES, (item["subject"], item["object"]), strict=True):
        if listed := [f"{row['alias']} ({row['documents']:,})" for row in forms if row["role"] == role]:
            console.print(printable(f"Documents added by other forms of {name}: {', '.join(listed)}"), soft_wrap=True)
    flagged = {"Too common to mean much": counts["common_names"], "Not searched for": counts["ignored_names"]}
    for label, names in flagged.items():
        if names:
            console.print(printable(f"{label}: {', '.join(names)}"))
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
    strengths = counts["support_strength"], counts["distinct_support_strength"]
    table.add_row("strength", *("unknown" if each is None else f"{each:,.1f}" for each in strengths))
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
        console.print(printable(f"{verdict} ({why}), {where}"), style="green" if row["supported"] else "red")
        console.print(_highlighted(row, brackets=console.color_system is None), end="\n\n")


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
            table.add_row(printable(row["alias"]), row["role"], _number(row["documents"]), *sums, sample)
        else:
            table.add_row("all together", "", "", *sums, style="italic")
    console.print(table)
    found = {(row["role"], row["alias"]) for row in added}
    if idle := [alias for role, alias in _aliases_of(item, language) if (role, alias) not in found]:
        console.print(printable(f"In none of these documents: {', '.join(idle)}"))
    for row in added:
        if row["dominates"]:
            share = f"{row['added_so']:,} of the {row['lexical_so']:,} documents with both names"
            warning = f"The alias {row['alias']!r} dominates: it adds {share}. Check that it means the {row['role']}."
            console.print(printable(warning), style="yellow", soft_wrap=True)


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
    passage, text, position = printable(row["passage"] or ""), Text(), 0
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


def _with_bounds(value: float | None, low: float | None, high: float | None) -> str:
    return _number(value) if _number(low) == _number(high) else f"{_number(value)} ({_number(low)} to {_number(high)})"


def _number(value: float | None) -> str:
    """Writes a number of documents, which is whole even where it is an estimate."""
    return "unknown" if value is None else f"{math.floor(value + 0.5):,}"
