"""Finds and reads the files that a user names: items, answers made elsewhere, and edited facts."""

import posixpath
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, islice
from typing import Any

import fsspec

from exposure.errors import ExposureError, first_line
from exposure.facts.catalogue import Catalogue
from exposure.items import formats, name_table, translation
from exposure.items.columns import ColumnCheck
from exposure.items.contexts import fill_contexts
from exposure.items.counting import check_size
from exposure.items.date_cells import object_of, with_dates
from exposure.items.item import Item, accepted_answers, complete_items
from exposure.items.limits import check_item
from exposure.items.nanoknow import find_folder
from exposure.items.options import check_options
from exposure.items.readers import rows_in
from exposure.items.repeats import without_repeats
from exposure.items.rows import Row, column_name
from exposure.language.packs import Language, language_of
from exposure.own_files import files_of_tables
from exposure.progress import say

_BEAR_METADATA, _LAMA_METADATA = "metadata_relations.json", "relations.jsonl"
_EXTENSIONS = (".jsonl", ".json", ".csv", ".tsv", ".parquet", ".xlsx")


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
    check_size(filesystem, files, tuple(formats.LAYOUTS), path)
    relations, columns = cache(partial(_relations, filesystem)), ColumnCheck()
    items: list[Item] = []
    for file in files:
        folder, name = posixpath.split(file)
        stem = posixpath.splitext(name.removesuffix(".gz"))[0]
        source = formats.Source(
            stem, partial(relations, folder), corpus and column_name(corpus), len(files) == 1, file, columns
        )
        for item in _items_of(rows_in(filesystem, file, tuple(formats.LAYOUTS)), source):
            items.append(item)
            check_item(item, len(items), path)
    return items


def read_answers(path: str) -> list[tuple[Row, str, str | None]]:
    """Returns each row with its item id and its answer. An empty answer counts as wrong, and a null one as missing."""
    answers, columns = [], ColumnCheck()
    for row in read_file_rows("answers.path", path, frozenset(("item_id", "answer"))):
        columns.check(row, ("item_id", "answer", "model"))
        if "answer" not in row.values:
            raise row.error("answer is missing")
        text = None if row.values["answer"] is None else row.optional("answer") or ""
        answers.append((row, row.required_id("item_id"), text))
    if not answers:
        raise ExposureError(f"answers.path {path} holds no answers")
    return answers


def read_edits(path: str) -> list[tuple[Row, str, list[str]]]:
    """Returns each row of `report.edits` with its item id and the answers that its new object makes right."""
    edits, columns = [], ColumnCheck()
    for row in read_file_rows("report.edits", path, frozenset(("item_id", "object"))):
        columns.check(row, ("item_id", "object", "object_aliases"))
        answers = accepted_answers(object_of(row, "object"), with_dates(row.texts("object_aliases")))
        edits.append((row, row.required_id("item_id"), answers))
    if not edits:
        raise ExposureError(f"report.edits {path} holds no edits")
    return edits


def read_file_rows(key: str, path: str, *layouts: frozenset[str]) -> Iterator[Row]:
    filesystem, files = _locate(key, path)
    for file in files:
        yield from rows_in(filesystem, file, layouts)


def _locate(key: str, path: str) -> tuple[Any, list[str]]:
    try:
        filesystem, root = fsspec.core.url_to_fs(path)
        if filesystem.isfile(root):
            return filesystem, [root]
        found = filesystem.find(root) if filesystem.isdir(root) else filesystem.glob(root)
    except (ImportError, ValueError, OSError) as error:
        raise ExposureError(f"{key} {path} cannot be read: {first_line(error)}") from error
    if not found and not filesystem.exists(root):
        raise ExposureError(f"{key} {path} does not exist")
    found = set(found) - files_of_tables(filesystem, found) or found
    names = {file: posixpath.basename(file).removesuffix(".gz") or "." for file in sorted(found)}
    data = [file for file, name in names.items() if name.lower().endswith(_EXTENSIONS) and name[0] not in "._~"]
    others = [posixpath.basename(file) for file in sorted(names.keys() - data) if names[file][0] not in "._~"]
    if others := [name for name in others if not name.upper().startswith(("README", "LICENSE"))]:
        more = f" and {len(others) - 10:,} more" if len(others) > 10 else ""
        say(f"{key}: left out (not {', '.join(_EXTENSIONS)}): {', '.join(others[:10])}{more}")
    # BEAR and LAMA name their files of facts P19.jsonl and so on, and keep the relations' templates beside them.
    described = any(names[file][1:].partition(".")[0].isdigit() for file in data)
    return filesystem, [file for file in data if not (described and names[file] in (_BEAR_METADATA, _LAMA_METADATA))]


def _items_of(rows: Iterator[Row], source: formats.Source) -> Iterator[Item]:
    if (first := next(rows, None)) is None:
        return iter(())
    rows = chain([first], rows)
    if formats.is_exposureqa(first):
        return formats.exposureqa(rows, source)
    for columns, layout in formats.LAYOUTS.items():
        if columns <= first.values.keys():
            return layout(rows, source)
    raise first.error(
        f"found the fields {', '.join(list(first.values)[:20])}; "
        "facts need subject, relation and object, and questions need question and answers"
    )


def _relations(filesystem: Any, folder: str) -> dict[str, formats.RelationMetadata]:
    relations = {}
    for file in (f"{posixpath.dirname(folder)}/{_LAMA_METADATA}", f"{folder}/{_LAMA_METADATA}"):
        if filesystem.isfile(file):
            for row in rows_in(filesystem, file, (frozenset(("relation", "template")),)):
                if (relation := row.optional("relation")) and (template := row.optional("template")):
                    relations[relation] = formats.RelationMetadata([template])
    if filesystem.isfile(file := f"{folder}/{_BEAR_METADATA}"):
        for row in rows_in(filesystem, file, (frozenset(("templates",)),)):
            for relation, entry in row.values.items():
                if isinstance(entry, dict):
                    parts = Row(f"{file}, {relation}", entry)
                    answer_space = with_dates(parts.texts("answer_space_labels")) or None
                    relations[relation.upper()] = formats.RelationMetadata(parts.texts("templates"), answer_space)
    return relations
