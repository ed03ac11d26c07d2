"""Gives facts the names that they have in the study's language, where their file is in another."""

import re
from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.facts.catalogue import IN_ENGLISH
from exposure.items.item import Item, id_of
from exposure.items.name_table import NameTable
from exposure.language import dates
from exposure.language.names import is_usable_alias
from exposure.language.packs import ENGLISH, Language

_MOST_STRANGERS = 0.2


def language_of_items(items: Sequence[Item], table: NameTable | None, language: Language) -> Language:
    """Stands in for `items.language`. The published benchmarks of facts are English.

    So is any other file if many of its names are not among those that the table has for their ids.
    """
    if any(item.is_from_a_benchmark for item in items):
        return ENGLISH
    sides = {side for item in items for side in ((item.subject, item.subject_id), (item.object, item.object_id))}
    is_listed = [name in entry.names for name, id_ in sides if table and id_ and (entry := table.with_id(id_))]
    return ENGLISH if is_listed.count(False) > _MOST_STRANGERS * len(is_listed) else language


def mark_english_templates(items: Sequence[Item], source: Language, language: Language) -> None:
    """Marks the templates of a file that is English although the study is not. The relation model still reads them."""
    for item in items if source is ENGLISH and source is not language else ():
        item.templates = [each + IN_ENGLISH for each in item.templates]


def translate(items: Sequence[Item], table: NameTable, source: Language, language: Language) -> int:
    """Replaces each fact's names, and drops all else that is worded in `source`. Returns how many lack a name.

    Such a fact keeps its first names, so that it can be recognised, and is neither searched for nor asked.
    """
    for item in items:
        if item.subject is None or item.object is None:
            raise ExposureError(
                f"the question {item.question!r} is in {source.name}, and only the names of facts can be put into "
                f"{language.name}; give a file of questions in {language.name}"
            )
        item.item_id = id_of(item)
        subjects = _names(item.subject, item.subject_id, table, language)
        objects = _names(item.object, item.object_id, table, language)
        item.question = item.context = item.options = None
        item.answers = item.wordings = item.wording_kinds = ()
        item.templates = [each for each in item.templates if each.endswith(IN_ENGLISH)]
        if not subjects or not objects:
            item.lacks_a_name = True
            continue
        # With a name on both sides, two mentions of one thing would count, and an echo of the question be right.
        item.subject, item.subject_aliases = subjects[0], [each for each in subjects[1:] if each not in objects]
        item.object, item.object_aliases = objects[0], [each for each in objects[1:] if each not in subjects]
    return sum(bool(item.lacks_a_name) for item in items)


def _names(name: str, entity_id: str | None, table: NameTable, language: Language) -> list[str]:
    """Returns an entity's names with the main one first. A date or a number needs no entry."""
    if len(entries := table.entries_for(name, entity_id)) != 1:
        return [name] if re.fullmatch(r"[\d.,]+", name) or dates.parse(name, language) else []
    label = entries[0].label
    usable = [each for each in entries[0].names if each == label or is_usable_alias(each, label or name, language)]

    def likeness_to_a_label(each: str) -> tuple[bool, bool, bool, float, bool, int]:
        frequency = language.frequencies.get(language.casefold(each), 0)
        is_simplified = each == language.plain_script(each)
        return each == label, language.is_in_script(each), each == name, frequency, is_simplified, len(each)

    main = max(usable, key=likeness_to_a_label, default=None)
    return [main, *(each for each in usable if each != main)] if main else []
