"""Fills in the names of given facts from `items.aliases`, a table of each entity's `id`, `label` and `aliases`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from exposure.errors import ExposureError
from exposure.items.date_cells import with_dates
from exposure.items.item import Item, accepted_answers
from exposure.items.rows import ColumnCheck, Row, find_id, plain_name
from exposure.language.names import is_usable_alias
from exposure.language.packs import Language

_COLUMNS = ("id", "label", "aliases", "alias", "language")
LAYOUTS = tuple(frozenset((key, names)) for names in ("aliases", "alias") for key in ("id", "label"))

_WIKIDATA_ID = re.compile(r"<?(?:https?://(?:www\.)?wikidata\.org/(?:entity|wiki)/|wd:)?([QPqp]\d+)>?")
# R, databases and pandas write these for an empty cell. As names, they would be given to every entity that has none.
_NULLS = frozenset(("NA", "N/A", "<NA>", "NULL", "null", "\\N", "nan", "NaN", "None"))
_MOST_NAMED = 5


@dataclass
class Entry:
    """One entity of the table. Its names are in any language, and need not include the one that a fact has."""

    id: str | None
    label: str | None = None
    aliases: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        """They are sorted, so that the same table in another order does not make `count` scan again."""
        return sorted(set(filter(None, (self.label, *self.aliases))))


class NameTable:
    def __init__(self, rows: Iterable[Row], path: str, language: Language) -> None:
        """Rows with the same id are one entity. A row with no id is an entity of its own.

        A row is left out if its `language` is another. As in Wikidata, "zh-hans" is Chinese and "mul" any language.
        """
        self._by_id: dict[str, Entry] = {}
        self._by_name: dict[str, list[Entry]] = defaultdict(list)
        without_id, columns, has_aliases = [], ColumnCheck(), False
        for row in rows:
            columns.check(row, _COLUMNS)
            has_aliases = has_aliases or "aliases" in row.values or "alias" in row.values
            if _language_of(row) not in (language.code, "mul"):
                continue
            given, label = _cell(row, "id"), _cell(row, "label")
            if given:
                entry = self._by_id.setdefault(_plain_id(given), Entry(_plain_id(given)))
            elif "id" in row.values or "label" in row.values:
                without_id.append(entry := Entry(None))
            else:
                raise row.error(f"found the fields {', '.join(list(row.values)[:20])}; expected id, label and aliases")
            # Wikidata's label service puts the id in place of a label that is missing.
            label = None if label == entry.id else label
            entry.label = entry.label or label
            entry.aliases += filter(None, (label, _cell(row, "alias"), *_aliases_of(row)))
        if not has_aliases:
            problem = "has no column aliases" if self._by_id or without_id else "holds no names"
            raise ExposureError(f"items.aliases {path} {problem}")
        for entry in (*self._by_id.values(), *without_id):
            for name in set(map(_name_key, entry.names)):
                self._by_name[name].append(entry)

    def with_id(self, entity_id: str) -> Entry | None:
        return self._by_id.get(find_id(_plain_id(entity_id), self._by_id) or "")

    def entries_for(self, name: str, entity_id: str | None) -> list[Entry]:
        """Returns the entities that a name of a fact may stand for. More than one means that it is ambiguous."""
        if entity_id and (entry := self.with_id(entity_id)):
            return [entry]
        # An entry of the same name and another id is a namesake.
        return [entry for entry in self._by_name.get(_name_key(name), ()) if not (entity_id and entry.id)]


@dataclass
class Filling:
    """What the table did for the facts. The sets hold distinct names of subjects and objects."""

    facts: int = 0
    gained: int = 0
    ambiguous: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    unusable: set[str] = field(default_factory=set)
    """Aliases that would count noise, or that the subject and the object of a fact share."""

    def lines(self) -> list[str]:
        left_out = {
            "names that several entries have, left as they are unless you give subject_id or object_id": self.ambiguous,
            "names or ids that no entry has": self.absent,
            "aliases left out as noise, or as names of both the subject and the object": self.unusable,
        }
        return [f"{self.gained:,} of {self.facts:,} facts gained names"] + [
            f"{reason}: {len(names):,}, such as {', '.join(map(repr, sorted(names)[:_MOST_NAMED]))}"
            for reason, names in left_out.items()
            if names
        ]


def fill_names(items: Sequence[Item], table: NameTable, language: Language) -> Filling:
    """Adds the table's names after each fact's own aliases. It must run before answers are derived from them."""
    filling = Filling()

    def offered(name: str, entity_id: str | None) -> list[str]:
        entries = table.entries_for(name, entity_id)
        if len(entries) != 1:
            (filling.ambiguous if entries else filling.absent).add(name)
            return []
        return entries[0].names

    def new(names: Sequence[str], own: Sequence[str], of_the_other: Sequence[str]) -> list[str]:
        """With a name on both sides, two mentions of one thing would count, and an echo of the question be right."""
        known, taken = set(own), set(of_the_other)
        others = (name for name in names if name not in known)
        usable = {name: name not in taken and is_usable_alias(name, own[0], language) for name in others}
        filling.unusable.update(name for name, is_usable in usable.items() if not is_usable)
        return [name for name, is_usable in usable.items() if is_usable]

    for item in items:
        if item.subject is None or item.object is None:
            continue
        subject, object_ = [item.subject, *item.subject_aliases], [item.object, *item.object_aliases]
        of_subject, of_object = offered(item.subject, item.subject_id), with_dates(offered(item.object, item.object_id))
        for_subject = new(of_subject, subject, [*object_, *of_object])
        for_object = new(of_object, object_, [*subject, *of_subject])
        item.subject_aliases, item.object_aliases = subject[1:] + for_subject, object_[1:] + for_object
        # A row's own answers may be to another question than the one about its object.
        if for_object and item.object in item.answers:
            item.answers = list(dict.fromkeys([*item.answers, *accepted_answers(item.object, for_object, language)]))
        filling.facts += 1
        filling.gained += bool(for_subject or for_object)
    return filling


def _language_of(row: Row) -> str:
    """A row that was left out for a misspelt code would make its fact look as if it had no name."""
    tag = row.optional("language") or "mul"
    if (code := _code_in(tag)) is None:
        raise row.error(f"the language {tag!r} is no code; write one such as de, deu or zh-hans")
    return code


@cache
def _code_in(tag: str) -> str | None:
    from langcodes import Language as Tag
    from langcodes import tag_is_valid

    first = re.split("[-_]", tag)[0]
    # Wikidata has this name for Simple English.
    if first == "simple":
        return "en"
    # Only a longer code is looked up, since that would also turn Tagalog's "tl" into "fil".
    return (first.lower() if len(first) == 2 else Tag.get(first).language) if tag_is_valid(first) else None


def _cell(row: Row, column: str) -> str | None:
    text = row.optional(column)
    return None if text is None or text in _NULLS else plain_name(text)


def _aliases_of(row: Row) -> list[str]:
    cell = row.values.get("aliases")
    return [] if isinstance(cell, str) and cell.strip() in _NULLS else list(map(plain_name, row.texts("aliases")))


def _plain_id(text: str) -> str:
    """Wikidata's ids also come as addresses, from PopQA and from its query service."""
    return found[1].upper() if (found := _WIKIDATA_ID.fullmatch(text)) else text


def _name_key(name: str) -> str:
    return plain_name(name).replace("’", "'")
