"""Draws further wrong options for a fact whose relation has too few objects in the study."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice

from exposure.facts.catalogue import Catalogue
from exposure.facts.peers import Peers, may_be_right_too, peers_of
from exposure.language.answers import tokens
from exposure.language.name_lists import about_as_rare
from exposure.language.nearby import Nearby
from exposure.language.packs import ENGLISH
from exposure.rows import FactItemRow

# Words that are this much alike may be spellings of one name, as Tolstoy and Tolstoi are.
_SAME_SPELLING = 0.8
# The types of this many items are enough to find peers among, and a study may have millions.
_MOST_TYPED = 2000


class FurtherOptions:
    def __init__(self, facts: Sequence[FactItemRow], catalogue: Catalogue) -> None:
        self._facts, self._catalogue = facts, catalogue

    def wrong_ones(self, item: FactItemRow, own: Sequence[str], count: int, chance: random.Random) -> list[str]:
        """Returns up to `count` wrong options, or fewer if no more are fair.

        They come first from `own`, which are the relation's other objects, then from the study's objects of the same
        type, and then from the lists.
        """
        peers = peers_of(item, self._catalogue)
        is_wrong = self._test_of_wrongness(item, peers)
        own = list(filter(is_wrong, own))
        if peers is None:
            return own
        chosen = [name for name in own if (other := self._peers_in_place_of(item, name)) and other.type == peers.type]
        in_the_study = () if peers.subtype is None else self._objects_by_type.get((peers.type, peers.subtype), ())

        def is_new(name: str) -> bool:
            # The one option in another alphabet would stand out.
            is_alike = ENGLISH.is_in_script(name) == ENGLISH.is_in_script(item["object"])
            return is_alike and is_wrong(name) and not any(_may_be_one(tokens(name), tokens(each)) for each in chosen)

        for lists in ([about_as_rare(item["object"], in_the_study, self._catalogue.language)], peers.lists):
            chosen += _around(lists, count - len(chosen), is_new, chance)
        return chosen or own

    def _peers_in_place_of(self, item: FactItemRow, name: str) -> Peers | None:
        return peers_of(item | {"object": name}, self._catalogue)

    def _test_of_wrongness(self, item: FactItemRow, peers: Peers | None) -> Callable[[str], bool]:
        """Whatever the study links with the subject may be right too, since two relations may mean the same."""
        subjects = [item["subject"], *item["subject_aliases"]]
        named = [item["object"], *item["answers"], *item["object_aliases"], *subjects]
        listed = [*may_be_right_too(item, self._catalogue.language), *(peers.also_right if peers else ())]
        listed += [name for subject in subjects for name in self._linked.get(subject.casefold(), ())]
        right, exactly = [tokens(name) for name in dict.fromkeys(named)], {tuple(tokens(name)) for name in listed}

        def is_wrong(name: str) -> bool:
            words = tokens(name)
            return tuple(words) not in exactly and not any(_may_be_one(words, each) for each in right)

        return is_wrong

    @cached_property
    def _linked(self) -> dict[str, list[str]]:
        linked: dict[str, list[str]] = defaultdict(list)
        for fact in self._facts:
            linked[fact["subject"].casefold()] += [fact["object"], *fact["object_aliases"]]
            linked[fact["object"].casefold()].append(fact["subject"])
        return linked

    @cached_property
    def _objects_by_type(self) -> dict[tuple[str, str | None], tuple[str, ...]]:
        found = defaultdict(list)
        for fact in sorted(self._facts, key=lambda fact: fact["item_id"])[:_MOST_TYPED]:
            if peers := peers_of(fact, self._catalogue):
                found[peers.type, peers.subtype].append(fact["object"])
        return {type_: tuple(names) for type_, names in found.items()}


def _around(lists: Iterable[Nearby], count: int, is_new: Callable[[str], bool], chance: random.Random) -> list[str]:
    """Takes the nearest on both sides, with a random number on each, so that the right option may be at any place.

    Otherwise the earliest, the commonest or the shortest option would tend to be right. The first list that has
    enough on both sides is used. If none has, the last makes up on one side what it lacks on the other.
    """
    lower, below, above = chance.randint(0, count), list[str](), list[str]()
    for nearby in lists:
        below, above = (list(islice(filter(is_new, side), count)) for side in nearby)
        if len(below) >= lower and len(above) >= count - lower:
            break
    below = below[: max(lower, count - len(above))]
    return below + above[: count - len(below)]


def _may_be_one(words: Sequence[str], others: Sequence[str]) -> bool:
    """Tells whether one name holds the other, or the words in which they differ are spelled almost alike."""
    own, other = (" ".join(each for each in one if each not in two) for one, two in ((words, others), (others, words)))
    if not own or not other:
        return bool(words and others)
    return not any(map(str.isdigit, own)) and SequenceMatcher(None, own, other).ratio() >= _SAME_SPELLING
