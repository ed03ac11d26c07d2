"""Reading `items.path` and `answers.path`."""

import posixpath
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, islice
from typing import Any

import fsspec

from exposure.errors import ExposureError, first_line
from exposure.facts.catalogue import Catalogue
from exposure.items import formats
from exposure.items.item import Item, complete_items
from exposure.items.limits import MOST_ITEMS, check_limits
from exposure.items.nanoknow import find_folder
from exposure.items.rows import Row, column_name, read_rows

_BEAR_METADATA, _LAMA_METADATA = "metadata_relations.json", "relations.jsonl"
_EXTENSIONS = (".jsonl", ".json", ".csv", ".tsv", ".parquet", ".xlsx")


def read_items(path: str, catalogue: Catalogue, corpus: str | None = None) -> list[Item]:
    folder = find_folder(path, corpus)
    items = folder.items() if folder else _read_files(path, corpus)
    if not items:
        raise ExposureError(f"items.path {path} holds no items")
    check_limits(items, path)
    complete_items(items, catalogue)
    first_with_id: dict[str, int] = {}
    for number, item in enumerate(items, 1):
        if (first := first_with_id.setdefault(item.item_id, number)) != number:
            raise ExposureError(
                f"items.path {path}: items {first} and {number} have the same id, {item.item_id} "
                f"({item.subject or item.question}); remove one, or give each its own id"
            )
    return items


def _read_files(path: str, corpus: str | None) -> list[Item]:
    filesystem, files = _locate("items.path", path)
    templates = cache(partial(_templates, filesystem))
    items: list[Item] = []
    for file in files:
        folder, name = posixpath.split(file)
        stem = posixpath.splitext(name)[0]
        source = formats.Source(stem, partial(templates, folder), corpus and column_name(corpus), len(files) == 1)
        rows = read_rows(file, filesystem.cat_file(file), tuple(formats.LAYOUTS))
        items += islice(_items_of(rows, source), MOST_ITEMS + 1 - len(items))
    return items


def read_answers(path: str) -> list[tuple[Row, str, str | None]]:
    """Each row with its item id and its answer. An empty answer is wrong; a null one is missing."""
    answers = []
    for row in read_file_rows("answers.path", path, frozenset(("item_id", "answer"))):
        if "answer" not in row.values:
            raise row.error("answer is missing")
        text = None if row.values["answer"] is None else row.optional("answer") or ""
        answers.append((row, row.required("item_id"), text))
    if not answers:
        raise ExposureError(f"answers.path {path} holds no answers")
    return answers


def read_file_rows(key: str, path: str, *layouts: frozenset[str]) -> Iterator[Row]:
    filesystem, files = _locate(key, path)
    for file in files:
        yield from read_rows(file, filesystem.cat_file(file), layouts)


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
    names = {file: posixpath.basename(file) for file in sorted(found)}
    data = [file for file, name in names.items() if name.lower().endswith(_EXTENSIONS) and name[0] not in "._~"]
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


def _templates(filesystem: Any, folder: str) -> dict[str, list[str]]:
    templates: dict[str, list[str]] = {}
    for file in (f"{posixpath.dirname(folder)}/{_LAMA_METADATA}", f"{folder}/{_LAMA_METADATA}"):
        if filesystem.isfile(file):
            for row in read_rows(file, filesystem.cat_file(file), (frozenset(("relation", "template")),)):
                if (relation := row.optional("relation")) and (template := row.optional("template")):
                    templates[relation] = [template]
    if filesystem.isfile(file := f"{folder}/{_BEAR_METADATA}"):
        for row in read_rows(file, filesystem.cat_file(file), (frozenset(("templates",)),)):
            for relation, entry in row.values.items():
                if isinstance(entry, dict):
                    templates[relation.upper()] = Row(f"{file}, {relation}", entry).texts("templates")
    return templates
