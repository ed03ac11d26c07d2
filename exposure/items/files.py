"""Reads the items that `items.path` names, gives them their other names and contexts, and checks them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.items import name_table, translation
from exposure.items.item import Item, complete_items
from exposure.items.layouts import read_layouts, without_repeats
from exposure.items.limits import check_item
from exposure.items.nanoknow import find_folder
from exposure.items.readers import find_files, read_file_rows
from exposure.items.rows import find_id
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
    """Returns the items in a file, folder or glob, in the language of the catalogue.

    The optional arguments are the keys of the same names under `items`: `corpus` chooses among the corpora of
    ExposureQA or NanoKnow, `aliases` is a table of names, `contexts` is a benchmark's file that has the questions'
    passages, and `language` is the language that the file is written in.
    """
    folder = find_folder(path, corpus)
    items = folder.items() if folder else without_repeats(_read_files("items.path", path, corpus), path)
    if not items:
        raise ExposureError(f"items.path {path} holds no items")
    _fill_names(items, path, aliases, language, catalogue.language)
    complete_items(items, catalogue)
    if contexts is not None:
        fill_contexts(items, _read_files("items.contexts", contexts, None), contexts)
    _warn_of_options(items, path)
    _require_distinct_ids(items, path)
    return items


def has_language_column(aliases: str) -> bool:
    rows = read_file_rows("items.aliases", aliases, *name_table.LAYOUTS)
    return any("language" in row.values for row in islice(rows, 1))


def _read_files(key: str, path: str, corpus: str | None) -> list[Item]:
    items: list[Item] = []
    for item in read_layouts(find_files(key, path), path, corpus):
        items.append(item)
        check_item(item, len(items), path)
    return items


def _fill_names(items: list[Item], path: str, aliases: str | None, given: str | None, language: Language) -> None:
    table = None
    if aliases is not None:
        table = name_table.NameTable(read_file_rows("items.aliases", aliases, *name_table.LAYOUTS), aliases, language)
    source = language_of(given) if given else translation.language_of_items(items, table, language)
    translation.mark_english_templates(items, source, language)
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


def fill_contexts(items: Sequence[Item], originals: Sequence[Item], path: str) -> None:
    """Gives questions their passages from a benchmark's own file, since NanoKnow's files have none.

    Each question is found by its words and answers. An id only breaks a tie, since ids differ between editions.
    """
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


def _warn_of_options(items: Sequence[Item], path: str) -> None:
    """Says how many items have options that cannot be ranked. Only a ranking needs them, so counting goes on."""
    given = [(item, item.options) for item in items if item.options is not None]
    faults = {
        'are not a list of two or more; write a|b or ["a", "b"]': [item for item, options in given if len(options) < 2],
        "hold no right answer": [item for item, options in given if len(options) > 1 and not _has_answer(item)],
    }
    for fault, found in faults.items():
        if found:
            first = found[0].subject or found[0].question
            say(f"items.path {path}: the options of {len(found):,} items, the first of them {first!r}, {fault}")


def _has_answer(item: Item) -> bool:
    right = {name.casefold() for name in (item.object or "", *item.answers)}
    return any(option.casefold() in right for option in item.options or ())


def _require_distinct_ids(items: Sequence[Item], path: str) -> None:
    first_with_id: dict[str, int] = {}
    for number, item in enumerate(items, 1):
        if (first := first_with_id.setdefault(item.item_id, number)) != number:
            raise ExposureError(
                f"items.path {path}: items {first} and {number} have the same id, {item.item_id} "
                f"({item.subject or item.question}); remove one, or give each its own id"
            )
