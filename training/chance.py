"""Negatives like most of what `verify` meets in a large corpus: two names that merely stand near each other."""

import random
import re
from collections.abc import Iterator, Sequence

from exposure.models.relation.query import Example, Query, gap
from training.bands.passages import PLACINGS, by_chance, pages_of, web_pairs
from training.relations import TRAINED, reverse, with_slots
from training.sources import Sources, split_of

_NAME = re.compile(r"(?<=[a-z,;] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+){0,2}\b")
# Names that stand closer than this are often related, as in an address or a title.
_NEAREST, _FARTHEST = 25, 200
_MARGIN = 130


def chance_examples(sources: Sources, chance: random.Random) -> Iterator[Example]:
    """Random pairs of names from real pages, each asked about three relations. A few are true by accident."""
    while True:
        page = chance.choice(sources.pages)
        start = chance.randrange(len(page))
        names = list(_NAME.finditer(page, start, start + 2 * _FARTHEST))
        if len(names) < 2:
            continue
        first, second = sorted(chance.sample(names, 2), key=re.Match.start)
        subject, object_ = chance.sample([first, second], 2)
        is_trainable = split_of(subject[0]) == "train" and not sources.is_reserved(first[0], second[0])
        if is_trainable and first[0] != second[0] and _NEAREST <= second.start() - first.end() <= _FARTHEST:
            begin = max(first.start() - _MARGIN, 0)
            text = page[begin : second.end() + _MARGIN]
            spans = [(each.start() - begin, each.end() - begin) for each in (subject, object_)]
            wordings = _wordings(text, chance)
            yield Example(Query(text, spans[0], spans[1], tuple(wordings)), (False,) * len(wordings))


def dropped_in_examples(sources: Sources, chance: random.Random) -> Iterator[Example]:
    """Two names dropped into a page, each pair asked about four relations in the proportions that the web has.

    The commonest relations, such as country, are often stated with no cue, so `chance_examples` seldom asks them.
    """
    pages, trained = pages_of(sources, "train"), {each.id: each for each in TRAINED if each.group != "date"}
    stated = [pair.relation for pair in web_pairs(sources, "train") if pair.stated]
    relations = [trained[each] for each in stated if each in trained]
    while True:
        placing = chance.choice(PLACINGS)
        text, subject, object_ = by_chance(pages, placing, "Xenna", "Yorvil", chance)
        if (_NEAREST if placing == "names" else 2) <= gap((subject, object_)) <= chance.choice((60, 150, 400)):
            begin = max(min(subject + object_) - _MARGIN, 0)
            spans = [(start - begin, end - begin) for start, end in (subject, object_)]
            asked = (with_slots(chance.choice(each.wordings)) for each in chance.sample(relations, 4))
            wordings = tuple(dict.fromkeys(asked))
            query = Query(text[begin : max(subject + object_) + _MARGIN], spans[0], spans[1], wordings)
            yield Example(query, (False,) * len(wordings))


def _wordings(text: str, chance: random.Random) -> Sequence[str]:
    """The first is of a relation whose cue is in the text, if there is one, since those are the hard cases."""
    relations = chance.sample([each for each in TRAINED if each.group != "date"], 20)
    relations.sort(key=lambda relation: not (relation.cues and relation.cues.search(text)))
    wordings = [with_slots(chance.choice(relation.wordings)) for relation in (relations[0], *relations[-2:])]
    return [reverse(wording) if chance.random() < 0.1 else wording for wording in wordings]
