"""An item, and the rules that hold for items from any source."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.identity import fingerprint
from exposure.language import dates
from exposure.language.names import is_usable_alias
from exposure.language.packs import Language
from exposure.rows import ItemRow

# A spreadsheet counts days from 1900. A number below 3000 is taken for a year.
_DAY_NUMBER = re.compile(r"(?:\d{5}|[3-9]\d{3})(?:\.\d+)?")


@dataclass
class Item:
    """A row of the `items` table: a fact, or a question with no subject, relation or object."""

    item_id: str = ""
    subject: str | None = None
    relation: str | None = None
    object: str | None = None
    question: str | None = None
    answers: Sequence[str] = ()
    subject_aliases: Sequence[str] = ()
    object_aliases: Sequence[str] = ()
    property: str | None = None
    context: str | None = None
    templates: Sequence[str] = ()
    wording_kinds: Sequence[str] = ()
    wordings: Sequence[str] = ()
    subject_popularity: float | None = None
    object_popularity: float | None = None
    subject_id: str | None = field(default=None, compare=False)
    object_id: str | None = field(default=None, compare=False)
    """The ids of the two entities serve only to look them up in `items.aliases`, and are not stored."""
    options: Sequence[str] | None = None
    given_counts: str | None = None
    """Counts that came with the file, as a JSON object of names such as `olmo.lexical_so`."""
    valid_from: str | None = None
    """The year, month or day on which the fact became true, in ISO form."""
    may_repeat: bool = field(default=False, compare=False)
    """Whether the benchmark is known to list a question more than once. It is not stored."""
    is_from_a_benchmark: bool = field(default=False, compare=False)
    """Whether the fact comes in the layout of an English benchmark. It is not stored."""
    lacks_a_name: bool | None = None
    """True if the subject or the object has no name in the study's language."""


def accepted_answers(name: str, aliases: Iterable[str], language: Language) -> list[str]:
    names = [name, *(alias for alias in aliases if is_usable_alias(alias, name, language))]
    return list(dict.fromkeys([*names, *dates.spellings(name, language)]))


def id_of(item: Item) -> str:
    return item.item_id or fingerprint(item.subject, item.relation, item.object, item.question)


def title_of(item: ItemRow) -> str:
    """Names an item in words: a fact as "subject | relation | object", and any other item by its question.

    Only these four columns are read. The text is the user's own, so escape it for the place where it is shown.
    """
    if item["subject"] is None:
        return item["question"]
    return f"{item['subject']} | {item['relation']} | {item['object']}"


def complete_items(items: Sequence[Item], catalogue: Catalogue) -> None:
    """Fills in ids, properties and answers.

    Where several items share a subject and a relation, each of their objects is a right answer for all of them.
    """
    true_objects: dict[tuple[str, str, bool], dict[str, None]] = defaultdict(dict)
    unanswered = []
    for item in items:
        item.item_id = id_of(item)
        if item.subject is None or item.relation is None or item.object is None:
            continue
        if dates.AMBIGUOUS.fullmatch(item.object):
            raise ExposureError(
                f"in {item.object}, the object of {item.subject}, day and month cannot be told apart; "
                "write dates as 1841-09-08 or 8 September 1841"
            )
        relation = catalogue.describe(item.relation, item.templates)
        if relation.object == ("DATE",) and _DAY_NUMBER.fullmatch(item.object):
            raise ExposureError(
                f"{item.object}, the {item.relation} of {item.subject}, looks like a spreadsheet's number for a day; "
                "give the column a date format, or write dates as 1841-09-08"
            )
        item.property = item.property or relation.property
        item.object = dates.as_usually_written(item.object, catalogue.language)
        own = accepted_answers(item.object, item.object_aliases, catalogue.language)
        # "born in" may be typed for a year and for a town, and neither answers the other's question.
        siblings = true_objects[item.subject, relation.name, bool(dates.DATE.fullmatch(item.object))]
        siblings.update(dict.fromkeys(own))
        # PopQA accepts "in" for India, which would mark almost any sentence right.
        noise = set(item.object_aliases) - set(own)
        item.answers = [answer for answer in item.answers if answer not in noise]
        if not item.answers:
            unanswered.append((item, own, siblings))
    for item, own, siblings in unanswered:
        item.answers = list(dict.fromkeys([*own, *siblings]))
