"""Finds the items that a person means by an id or by words, such as a subject or "subject | relation | object"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from exposure.facts.catalogue import Catalogue
from exposure.facts.fitting import statement_of
from exposure.items.item import title_of
from exposure.items.questions import write_question
from exposure.items.rows import Row, find_id, known_id, spellings
from exposure.rows import ItemRow

_TITLE = ("item_id", "subject", "relation", "object", "question")
_NAMES = (*_TITLE, "subject_aliases")
_SENTENCES = (*_NAMES, "templates", "answers", "lacks_a_name")
_MOST_LISTED = 5
_AROUND_A_BAR = re.compile(r" ?\| ?")


class ItemFinder:
    """Case, spacing and a final stop do not matter in words. Items are streamed, since a study may have millions."""

    def __init__(self, read: Callable[[Sequence[str]], Iterable[ItemRow]], catalogue: Catalogue) -> None:
        """`read` gives all the items with the columns that it is asked for, as `Store.rows` does."""
        self._read, self._catalogue = read, catalogue

    def search(self, words: str) -> list[str]:
        """Returns the ids of the items that a reader may be looking for. A part of a subject or question will do."""
        wanted = _plain(words)
        whole = self._matching({wanted}, _NAMES, _own_names).get(wanted, [])
        by_id = find_id(words, self._ids)
        return sorted(
            whole
            or ([by_id] if by_id else [])
            or self._matching({wanted}, _NAMES, _other_names).get(wanted)
            or [each["item_id"] for each in self._read(_TITLE) if wanted in _plain(each["subject"] or title_of(each))]
            or self._matching({wanted}, _SENTENCES, self._sentences).get(wanted, [])
        )

    def all_of_each(self, rows: Sequence[Row], column: str = "item_id") -> list[list[str]]:
        """Returns for each row the ids of the items that its cell names. It is an error if a cell names none.

        An id comes before words. Words must match whole, so that a slip in a file cannot choose another item.
        """
        cells = [row.required_id(column) for row in rows]
        # Our CSV files put an apostrophe before a cell that looks like a formula.
        words = {cell: _plain(cell.removeprefix("'")) for cell in cells if self._ids.isdisjoint(spellings(cell))}
        found: dict[str, list[str]] = {}
        for columns, names in ((_NAMES, _own_names), (_NAMES, _other_names), (_SENTENCES, self._sentences)):
            found |= self._matching(set(words.values()) - found.keys(), columns, names)
        for row, cell in zip(rows, cells, strict=True):
            if cell in words and words[cell] not in found:
                raise row.error(f"unknown item {cell!r}; {self._advice(cell)}")
        return [
            found[words[cell]] if cell in words else [known_id(row, self._ids, column)]
            for row, cell in zip(rows, cells, strict=True)
        ]

    def one_of_each(self, rows: Sequence[Row], column: str = "item_id") -> list[str]:
        """Returns for each row the id of the one item that its cell names. An error lists them if there are several."""
        found = self.all_of_each(rows, column)
        for row, item_ids in zip(rows, found, strict=True):
            if len(item_ids) > 1:
                raise row.error(
                    f"{row.id(column)!r} fits {len(item_ids):,} items: {self._listed(item_ids)}; "
                    "write the words or the id of one of them"
                )
        return [item_ids[0] for item_ids in found]

    def titles(self, item_ids: Iterable[str]) -> dict[str, str]:
        wanted = set(item_ids)
        return {item["item_id"]: title_of(item) for item in self._read(_TITLE) if item["item_id"] in wanted}

    def quoted(self, item_id: str) -> str:
        """Names an item in a message."""
        return repr(self.titles([item_id])[item_id])

    @cached_property
    def _ids(self) -> set[str]:
        return {item["item_id"] for item in self._read(["item_id"])}

    def _matching(
        self, wanted: Collection[str], columns: Sequence[str], names_of: Callable[[ItemRow], Iterable[str]]
    ) -> dict[str, list[str]]:
        """Maps each of the wanted words to the ids of the items that have such a name, if any do."""
        found = defaultdict(list)
        for item in self._read(columns) if wanted else ():
            for name in set(map(_plain, names_of(item))):
                if name in wanted:
                    found[name].append(item["item_id"])
        return {name: sorted(item_ids) for name, item_ids in found.items()}

    def _sentences(self, item: ItemRow) -> Iterator[str]:
        if item["subject"] is not None:
            yield statement_of(item, self._catalogue)
            if question := write_question(item, self._catalogue):
                yield question["question"] or ""

    def _advice(self, words: str) -> str:
        if similar := self.search(words):
            return f"did you mean {self._listed(similar)}?"
        example = f", such as {self._listed([min(self._ids)])}" if self._ids else ""
        return f"give an item's id, subject, statement or question, or subject | relation | object{example}"

    def _listed(self, item_ids: Sequence[str]) -> str:
        titles = self.titles(item_ids[:_MOST_LISTED])
        listed = ", ".join(f"{titles[each]!r} (id {each!r})" for each in item_ids[:_MOST_LISTED])
        return listed + (f" and {len(item_ids) - _MOST_LISTED:,} more" if len(item_ids) > _MOST_LISTED else "")


def _own_names(item: ItemRow) -> Iterator[str]:
    yield title_of(item)
    if item["subject"] is not None:
        yield from (item["subject"], f"{item['subject']} | {item['relation']}")


def _other_names(item: ItemRow) -> Iterator[str]:
    for alias in item["subject_aliases"]:
        yield from (alias, f"{alias} | {item['relation']}", f"{alias} | {item['relation']} | {item['object']}")
    if item["question"]:
        yield item["question"]


def _plain(words: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", words).replace("’", "'").casefold().split())
    return _AROUND_A_BAR.sub("|", text).rstrip(" .?。？") or text
