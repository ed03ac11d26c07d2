"""Turns facts into the entities and arrays that a scan searches with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from exposure.arrays import Flags, Ints, bounds
from exposure.facts.catalogue import Catalogue, Relation
from exposure.identity import key
from exposure.language import dates
from exposure.language.names import is_usable_alias, key_of_entity_named, without_alias
from exposure.language.packs import Language
from exposure.language.scripts import has_letters
from exposure.stages.count.forms import LooseForms
from exposure.stages.count.names import Named, NameIndex
from exposure.stages.count.ranking import BandRanker, shipped_weights

OF_THE_NAME, OF_SEVERAL_ALIASES = -1, -2
_PERSON = ("PERSON",)


def is_too_common(name: str, language: Language) -> bool:
    """Tells whether the name is also an everyday word, a letter or a small number, so that its count means little."""
    if len(name) > 24 or (name.isupper() and len(name) > 1):
        return False
    if common := language.words("common"):
        parts = name.lower().split()
        everyday = len(parts) <= 2 and all(part in language.stop_words or part in common for part in parts)
    else:
        everyday = language.casefold(name) in language.stop_words
    return everyday or bool(re.fullmatch(r"\w|\d{1,3}", name))


def spellings_of(name: str, language: Language) -> list[str]:
    """Returns all that is searched for on account of one name or alias."""
    return [name, *dates.spellings(name, language)]


class PlannedAliases(NamedTuple):
    """Tells which alias is the reason that a spelling is searched for."""

    texts: pa.Array
    owners: Ints
    """For each spelling of each side with aliases: its alias in `texts`, `OF_THE_NAME` or `OF_SEVERAL_ALIASES`."""
    starts: Ints
    """Where the spellings of each item's subject, and in a second row its object, begin in `owners`, or -1."""


@dataclass(frozen=True)
class Plan:
    """What a scan needs to know about the facts. Arrays are indexed by item, unless their name says otherwise."""

    index: NameIndex
    forms: LooseForms
    item_ids: pa.Array
    item_keys: Ints
    subject: Ints
    object: Ints
    cues: Ints
    """The entity whose names are the cues of the item's relation."""
    key_of_entity: Ints
    """The key under which each entity is stored. It is -1 for cues, which are not counted."""
    items_by_anchor: Ints
    anchor_bounds: Ints
    """An item is looked up by its anchor: the one of its two entities that fewer items share, which saves work."""
    aliases: PlannedAliases
    ranker: BandRanker
    relation: Ints
    """The place of the item's relation among those of the ranker."""
    lacks_cues: Flags
    """Whether the item's relation is worded in another language, so that its S-R-O count is unknown."""

    @property
    def language(self) -> Language:
        return self.index.language


def make_plan(items: pa.Table, catalogue: Catalogue, more_names: Sequence[str] = ()) -> tuple[Plan, pa.Table]:
    """Returns the plan, and the `item_keys` table that links the keys which a scan stores to the items.

    `more_names` belong to no item. A scan only records in `hits` which documents hold them.
    """
    language = catalogue.language
    numbers: dict[Named, int] = {}
    given: dict[int, tuple[str, ...]] = {}
    triples, common, ignored, alias_starts = [], [], [], []
    alias_texts: list[str] = []
    owners: list[int] = []

    @lru_cache(maxsize=1 << 16)
    def side(name: str, aliases: tuple[str, ...], is_person: bool) -> tuple[int, list[str], list[str], int]:
        """Returns the entity's number, its names that are too common, all its usable names, and its alias start."""
        usable = _usable_names(name, aliases, language)
        spelled = dict.fromkeys([*usable, *(form for each in usable for form in dates.spellings(each, language))])
        number = numbers.setdefault(Named(tuple(spelled), is_person), len(numbers))
        given[number], start = tuple(usable), -1
        if others := [each for each in dict.fromkeys(usable) if each != name]:
            start, owner_of = len(owners), _owners(name, others, len(alias_texts), language)
            owners.extend(owner_of[each] for each in spelled)
            alias_texts.extend(others)
        return number, [each for each in usable if is_too_common(each, language)], usable, start

    columns = ["subject", "subject_aliases", "object", "object_aliases", "relation", "templates"]
    columns += ["lacks_a_name"] * ("lacks_a_name" in items.column_names)
    cue_sets: dict[tuple[str, ...], int] = {}
    relations: dict[tuple[str, tuple[str, ...]], tuple[int, Relation]] = {}
    relation_numbers = []
    for batch in items.select(columns).to_batches(50_000):
        for row in batch.to_pylist():
            relation = catalogue.describe(row["relation"], row["templates"])
            if row.get("lacks_a_name"):
                row |= {"subject": "", "subject_aliases": [], "object": "", "object_aliases": []}
            subject = side(
                row["subject"], without_alias(row["object"], row["subject_aliases"]), relation.subject == _PERSON
            )
            object_ = side(
                row["object"], without_alias(row["subject"], row["object_aliases"]), relation.object == _PERSON
            )
            triples.append((subject[0], object_[0], cue_sets.setdefault(relation.cues, len(cue_sets))))
            relation_numbers.append(relations.setdefault((relation.name, relation.cues), (len(relations), relation))[0])
            common.append(subject[1] + object_[1])
            ignored.append(
                [
                    name
                    for role, usable in (("subject", subject[2]), ("object", object_[2]))
                    for name in (row[role], *row[f"{role}_aliases"])
                    if name and name not in usable
                ]
            )
            alias_starts.append((subject[3], object_[3]))

    forms = LooseForms([each._replace(names=given[number]) for each, number in numbers.items()], language)
    for name in more_names:
        numbers.setdefault(Named((name,)), len(numbers))
    subjects, objects, cues = np.array(triples, np.int64).reshape(-1, 3).T
    entities = [*numbers, *(Named(tuple(cue.lower() for cue in cue_set)) for cue_set in cue_sets)]
    entity_keys = [key_of_entity_named(*each) if each.names else -1 for each in numbers]
    key_of_entity = np.array(entity_keys + [-1] * len(cue_sets), np.int64)
    item_keys = np.array([key(item_id) for item_id in items["item_id"].to_pylist()], np.int64)
    uses = np.bincount(np.concatenate([subjects, objects]))
    anchors = np.where(uses[subjects] <= uses[objects], subjects, objects)
    by_anchor = np.argsort(anchors, kind="stable")
    plan = Plan(
        NameIndex(entities, language),
        forms,
        items["item_id"].combine_chunks(),
        item_keys,
        subjects,
        objects,
        cues + len(numbers),
        key_of_entity,
        by_anchor,
        bounds(anchors[by_anchor], len(entities)),
        PlannedAliases(
            pa.array(alias_texts, pa.large_string()),
            np.array(owners, np.int64),
            np.array(alias_starts, np.int64).reshape(-1, 2).T,
        ),
        BandRanker([relation for _, relation in relations.values()], shipped_weights(), language),
        np.array(relation_numbers, np.int64),
        np.array([not catalogue.speaks(each) for _, each in relations.values()], bool)[relation_numbers],
    )
    keys = {"subject_key": key_of_entity[subjects], "object_key": key_of_entity[objects]}
    return plan, pa.table(
        {"item_id": plan.item_ids, "item_key": item_keys}
        | {name: pa.array(values, mask=values < 0) for name, values in keys.items()}
        | {"common_names": pa.array(common, pa.list_(pa.string()))}
        | {"ignored_names": pa.array(ignored, pa.list_(pa.string()))}
        | {"lacks_cues": pa.array(plan.lacks_cues, mask=~plan.lacks_cues)}
    )


def _owners(name: str, aliases: Sequence[str], first_number: int, language: Language) -> dict[str, int]:
    """Maps each spelling to the alias that it comes from. Two ways to write one date share their spellings."""
    owners: dict[str, int] = {}
    for number, alias in enumerate(aliases, first_number):
        for spelling in dict.fromkeys(spellings_of(alias, language)):
            owners[spelling] = OF_SEVERAL_ALIASES if spelling in owners else number
    return owners | dict.fromkeys(spellings_of(name, language), OF_THE_NAME)


def _usable_names(name: str, aliases: Sequence[str], language: Language) -> list[str]:
    main = [name] if has_letters(name) else []
    return main + [alias for alias in aliases if is_usable_alias(alias, name, language)]
