"""Reads the items that `items.path` names."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import Any

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.items import layouts, name_table, translation
from exposure.items.counting import check_size
from exposure.items.date_cells import with_dates
from exposure.items.item import Item, complete_items
from exposure.items.layouts import check_options, without_repeats
from exposure.items.limits import check_item
from exposure.items.nanoknow import find_folder
from exposure.items.readers import _BEAR_METADATA, _LAMA_METADATA, _locate, read_file_rows, rows_in
from exposure.items.rows import ColumnCheck, Row, column_name, find_id
from exposure.language.packs import Language, language_of
from exposure.progress import say


def read_items(
    path: str,
    catalogue: Catalogue,
    corpus: str | None = None,
    aliases: str | None = None,
    contexts: str | None = None,
    language: str | None = None,
) -> list[Item]:
    """`language` is that of the file. The items come back in the language of the catalogue."""
    folder = find_folder(path, corpus)
    items = folder.items() if folder else without_repeats(_read_files("items.path", path, corpus), path)
    if not items:
        raise ExposureError(f"items.path {path} holds no items")
    _fill_names(items, path, aliases, language, catalogue.language)
    complete_items(items, catalogue)
    if contexts is not None:
        fill_contexts(items, _read_files("items.contexts", contexts, None), contexts)
    check_options(items, path)
    first_with_id: dict[str, int] = {}
    for number, item in enumerate(items, 1):
        if (first := first_with_id.setdefault(item.item_id, number)) != number:
            raise ExposureError(
                f"items.path {path}: items {first} and {number} have the same id, {item.item_id} "
                f"({item.subject or item.question}); remove one, or give each its own id"
            )
    return items


def _fill_names(items: list[Item], path: str, aliases: str | None, given: str | None, language: Language) -> None:
    table = None
    if aliases is not None:
        table = name_table.NameTable(read_file_rows("items.aliases", aliases, *name_table.LAYOUTS), aliases, language)
    source = language_of(given) if given else translation.language_of_items(items, table, language)
    if source.is_english and not language.is_english:
        translation.mark_english_templates(items)
    advice = f"If they are in {language.name} already, give items.language={language.code}"
    if table is None:
        if source is not language:
            say(
                f"warning: the items are in {source.name}, and are searched for as they are, so counts will be too "
                f"low. Give their {language.name} names with items.aliases. {advice}"
            )
        return
    if source is language:
        lines = name_table.fill_names(items, table, language).lines()
    else:
        lacking = translation.translate(items, table, source, language)
        lines = [
            f"the names of {len(items) - lacking:,} facts were put from {source.name} into {language.name}. "
            f"{lacking:,} more lack a name in {language.name}, so their support is unknown"
            + f". {advice}"
            * (not given)
        ]
    for number, item in enumerate(items, 1):
        check_item(item, number, f"{path}, with the names from items.aliases {aliases}")
    for line in lines:
        say(f"items.aliases: {line}")


def has_language_column(aliases: str) -> bool:
    rows = read_file_rows("items.aliases", aliases, *name_table.LAYOUTS)
    return any("language" in row.values for row in islice(rows, 1))


def _read_files(key: str, path: str, corpus: str | None) -> list[Item]:
    filesystem, files = _locate(key, path)
    check_size(filesystem, files, tuple(layouts.LAYOUTS), path)
    relations, columns = cache(partial(_relations, filesystem)), ColumnCheck()
    items: list[Item] = []
    for file in files:
        folder, name = posixpath.split(file)
        stem = posixpath.splitext(name.removesuffix(".gz"))[0]
        source = layouts.Source(
            stem, partial(relations, folder), corpus and column_name(corpus), len(files) == 1, file, columns
        )
        for item in _items_of(rows_in(filesystem, file, tuple(layouts.LAYOUTS)), source):
            items.append(item)
            check_item(item, len(items), path)
    return items


def _items_of(rows: Iterator[Row], source: layouts.Source) -> Iterator[Item]:
    if (first := next(rows, None)) is None:
        return iter(())
    rows = chain([first], rows)
    if layouts.is_exposureqa(first):
        return layouts.exposureqa(rows, source)
    for columns, layout in layouts.LAYOUTS.items():
        if columns <= first.values.keys():
            return layout(rows, source)
    raise first.error(
        f"found the fields {', '.join(list(first.values)[:20])}; "
        "facts need subject, relation and object, and questions need question and answers"
    )


def _relations(filesystem: Any, folder: str) -> dict[str, layouts.RelationMetadata]:
    relations = {}
    for file in (f"{posixpath.dirname(folder)}/{_LAMA_METADATA}", f"{folder}/{_LAMA_METADATA}"):
        if filesystem.isfile(file):
            for row in rows_in(filesystem, file, (frozenset(("relation", "template")),)):
                if (relation := row.optional("relation")) and (template := row.optional("template")):
                    relations[relation] = layouts.RelationMetadata([template])
    if filesystem.isfile(file := f"{folder}/{_BEAR_METADATA}"):
        for row in rows_in(filesystem, file, (frozenset(("templates",)),)):
            for relation, entry in row.values.items():
                if isinstance(entry, dict):
                    parts = Row(f"{file}, {relation}", entry)
                    answer_space = with_dates(parts.texts("answer_space_labels")) or None
                    relations[relation.upper()] = layouts.RelationMetadata(parts.texts("templates"), answer_space)
    return relations


def fill_contexts(items: Sequence[Item], originals: Sequence[Item], path: str) -> None:
    """Finds each question by its words and answers. An id only breaks a tie, since ids differ between editions."""
    by_question: dict[str, list[tuple[int, Item]]] = defaultdict(list)
    for number, original in enumerate(originals):
        if original.context and original.question:
            by_question[_words(original.question)].append((number, original))
    if not by_question:
        raise ExposureError(f"items.contexts {path} has no questions with a context")
    wanting, missing = [item for item in items if item.context is None], Counter[str]()
    for item in wanting:
        if len(contexts := _contexts_of(item, by_question.get(_words(item.question or ""), []))) == 1:
            item.context = contexts.pop()
        else:
            missing["are there with several contexts" if contexts else "are not there with the same answer"] += 1
    if wanting and missing.total() == len(wanting):
        raise ExposureError(f"items.contexts {path} has a context for none of the questions; is it their benchmark?")
    reasons = "".join(f"; {count:,} {reason}" for reason, count in missing.items())
    say(f"items.contexts: {len(wanting) - missing.total():,} of {len(wanting):,} questions gain a context{reasons}")


def _contexts_of(item: Item, same_question: Sequence[tuple[int, Item]]) -> set[str | None]:
    answers = set(map(_words, item.answers))
    found = [(number, each) for number, each in same_question if answers & set(map(_words, each.answers))]
    its_id = find_id(item.item_id, {name for number, each in found for name in (each.item_id, str(number))})
    with_its_id = {each.context for number, each in found if its_id in (each.item_id, str(number))}
    return with_its_id or {each.context for _, each in found}


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
