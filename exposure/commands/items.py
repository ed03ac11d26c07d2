"""items: how each item is understood, before any corpus is read."""

from collections.abc import Iterator
from typing import cast

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue, Relation
from exposure.facts.fitting import has_another_type, statement_of, why_unfit
from exposure.items.files import read_items
from exposure.items.item import title_of
from exposure.items.questions import TEMPLATE, Unaskable
from exposure.language.names import is_usable_alias
from exposure.language.packs import Language
from exposure.language.scripts import has_letters
from exposure.models.verifiers.claim import Looseness
from exposure.models.verifiers.relation import tested_statement
from exposure.rows import FactItemRow, ItemRow
from exposure.settings import Settings
from exposure.stages.ask.kinds import QuestionWriter
from exposure.stages.count.forms import forms_of
from exposure.stages.count.plan import is_too_common
from exposure.store.items import read_sorted
from exposure.store.study import Study

_DOUBTFUL = "doubtful"
_MOST_ANSWERS = 8
# A terminal obeys control codes, and the marks of direction would reorder the rest of the line.
_SHOWN_AS_CODES = {
    code: ascii(chr(code))[1:-1]
    for code in (*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}
Line = tuple[str, str]


def show_items(settings: Settings) -> None:
    study = Study(settings)
    if not (items := items_at_hand(study)):
        raise ExposureError(f"{study.store.location} holds no items; give items.path")
    writer, doubtful = QuestionWriter([], study.catalogue, {}, []), 0
    for item in items:
        lines = [
            *([] if item["subject"] is None else _of_a_fact(item, study.catalogue)),
            *_of_its_question(item, writer),
        ]
        lines.sort(key=lambda line: line[0] == _DOUBTFUL)
        doubtful += lines[-1][0] == _DOUBTFUL
        shown = [f"{item['item_id']}  {title_of(item)}", *(f"  {label:<10} {text}" for label, text in lines)]
        print(*(each.translate(_SHOWN_AS_CODES) for each in shown), "", sep="\n")
    print(f"items: {len(items):,}; doubtful: {doubtful:,}")


def items_at_hand(study: Study) -> list[ItemRow]:
    """The items of `items.path` in the order of the file, or else the store's if it has any. Nothing is stored."""
    if (given := study.settings.items).path is not None:
        items = read_items(given.path, study.catalogue, given.corpus, given.aliases, given.contexts, given.language)
        return [cast(ItemRow, vars(item)) for item in items]
    return read_sorted(study).to_pylist() if "items" in study.records.current() else []


def _of_a_fact(item: FactItemRow, catalogue: Catalogue) -> Iterator[Line]:
    relation = catalogue.describe(item["relation"], item["templates"])
    subject, object_, language = item["subject"], item["object"], catalogue.language
    if item.get("lacks_a_name"):
        yield _DOUBTFUL, f"a name is missing in {language.name}, so the fact is not counted"
        return
    yield from _of_a_name("subject", subject, item["subject_aliases"], object_, relation, language)
    yield from _of_a_name("object", object_, item["object_aliases"], subject, relation, language)
    if not why_unfit(item, catalogue):
        yield "statement", statement_of(item, catalogue)
    yield "tested", tested_statement(item, catalogue)
    if has_another_type(item, catalogue):
        expected = " or ".join(relation.object).lower()
        yield _DOUBTFUL, f"the object does not fit the catalogue's {relation.name!r}, which takes the type {expected}"


def _of_a_name(
    role: str, name: str, aliases: list[str], other: str, relation: Relation, language: Language
) -> Iterator[Line]:
    usable = [each for each in aliases if each.casefold() != other.casefold() and is_usable_alias(each, name, language)]
    names = list(dict.fromkeys([name] * has_letters(name) + usable))
    forms = [
        each for each in forms_of(names, getattr(relation, role) == ("PERSON",), language) if each.text not in names
    ]
    shortened = [each.text for each in forms if each.looseness == Looseness.SHORTENED]
    parts = [" | ".join(names) or "none"]
    parts += [f"shortened: {' | '.join(shortened)}"] * bool(shortened)
    parts += [f"respellings: {len(forms) - len(shortened):,}"] * (len(forms) > len(shortened))
    yield role, "; ".join(parts)
    if not has_letters(name):
        yield _DOUBTFUL, f"the {role} {name!r} has no letters or digits, and cannot be searched for"
    for each in names:
        if is_too_common(each, language):
            yield _DOUBTFUL, f"the name {each!r} is so common that it will often mean something else"
    if ignored := [each for each in aliases if each not in names]:
        listed = ", ".join(map(repr, ignored))
        yield _DOUBTFUL, f"aliases of the {role} are ignored, as noise or as the fact's other name: {listed}"


def _of_its_question(item: ItemRow, writer: QuestionWriter) -> Iterator[Line]:
    try:
        question = writer.write(item, TEMPLATE)
    except Unaskable as reason:
        yield _DOUBTFUL, f"not asked: {reason}"
        return
    answers = question["answers"]
    more = f" and {len(answers) - _MOST_ANSWERS:,} more" if len(answers) > _MOST_ANSWERS else ""
    yield "question", question["question"] or ""
    yield "answers", " | ".join(answers[:_MOST_ANSWERS]) + more
