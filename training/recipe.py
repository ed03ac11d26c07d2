"""Which examples the shipped model is trained on, and in which order."""

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from exposure.models.relation.folder import Design
from exposure.models.relation.query import Example, Query
from training.contrasts import ContrastWriter
from training.relations import HELD_OUT, RELATIONS, reverse, unstated, with_slots
from training.sources import Pair, Sources, split_of
from training.written import Writer

DESIGN = Design(
    base="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision="1427fd652930e4ba29e8149678df786c240d8825",
    layers=8,
    rank=16,
)
SEED = 12
_FIRST_STEPS, _EXAMPLES_IN_A_STEP = 1487, 16
_SWAPPED_SHARE = 0.4
# Cue words are looked for this many characters around the two names.
_CUE_REACH = 66


class Round(NamedTuple):
    examples: list[Example]
    rate: float
    last_step: int | None


def rounds(sources: Sources) -> list[Round]:
    """The first round reads the start of the examples. The second reads the rest, with harder ones among them."""
    chance = random.Random(SEED)
    fewrel, knowledgenet, german = (
        _trainable(sources.sentences(name)) for name in ("fewrel", "knowledgenet", "fewrel_de")
    )
    stated = [pair for pair in (*fewrel, *knowledgenet) if pair.stated]
    stream = _stream(sources, fewrel, knowledgenet, german, Writer(stated, chance), chance)

    writer, rest = ContrastWriter(stated, chance), stream[_FIRST_STEPS * _EXAMPLES_IN_A_STEP :]
    timed = [(number / len(rest), _perhaps_swapped(example, chance)) for number, example in enumerate(rest)]
    timed += [(chance.random(), _perhaps_swapped(writer.example(), chance)) for _ in range(6500)]
    timed += [(chance.uniform(0.7, 1), _example(pair, chance)) for pair in _trainable(sources.web())]
    return [Round(stream, 8e-4, _FIRST_STEPS), Round(_in_order(timed), 6e-4, None)]


def _stream(
    sources: Sources,
    fewrel: list[Pair],
    knowledgenet: list[Pair],
    german: list[Pair],
    writer: Writer,
    chance: random.Random,
) -> list[Example]:
    """Rows of all sources in a seeded order, in which web passages grow more frequent toward the end."""
    docred = _trainable(sources.docred(chance))
    once = [
        *_at_most(140, fewrel, chance),
        *_at_most(200, knowledgenet, chance),
        *_at_most(170, docred, chance),
        *_at_most(25, german, chance),
    ]
    timed = [(chance.random(), _example(pair, chance)) for pair in once]
    timed += [(chance.random(), writer.example()) for _ in range(7000)]
    for pairs, turns in ((sources.web(), (0.1, 0.55, 0.8, 1)), (sources.webred(), (0.1, 0.65, 1))):
        for pair in _trainable(pairs):
            timed += [(chance.uniform(*turn), _example(pair, chance)) for turn in pairwise(turns)]
    return _in_order(timed)


def _in_order(timed: list[tuple[float, Example]]) -> list[Example]:
    return [example for _, example in sorted(timed, key=lambda each: each[0])]


def _perhaps_swapped(example: Example, chance: random.Random) -> Example:
    """Exchanges the two roles in the passage and in its wordings, which changes no label.

    Otherwise a reversed wording is always false, and the model can reject it without reading the passage.
    """
    query = example.query
    are_names = all(query.passage[start].isupper() for start, _ in (query.subject, query.object))
    if not (example.stated[0] and are_names and chance.random() < _SWAPPED_SHARE):
        return example
    return example._replace(
        query=Query(query.passage, query.object, query.subject, tuple(map(reverse, query.wordings)))
    )


def _trainable(pairs: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in pairs if split_of(pair.subject) == "train" and pair.relation not in HELD_OUT]


def _at_most(limit: int, pairs: list[Pair], chance: random.Random) -> list[Pair]:
    """A sample with at most `limit` pairs for each relation and label, since a few relations dominate each source."""
    alike = defaultdict(list)
    for pair in dict.fromkeys(pairs):
        alike[pair.relation, pair.stated].append(pair)
    return [pair for each in alike.values() for pair in chance.sample(each, min(limit, len(each)))]


def _example(pair: Pair, chance: random.Random) -> Example:
    """The pair's own label, and what follows from it: the reverse and other relations are not stated."""
    relation = RELATIONS.get(pair.relation)
    own = [pair.wording] * 3 if pair.wording else []
    choices = [*own, *(relation.wordings[:1] + relation.wordings if relation else ())]
    labels = {with_slots(chance.choice(choices)): pair.stated}
    if relation and pair.stated:
        start, end = min(pair.subject_span + pair.object_span), max(pair.subject_span + pair.object_span)
        around = pair.text[max(start - _CUE_REACH, 0) : end + _CUE_REACH]
        labels.setdefault(reverse(with_slots(chance.choice(choices))), relation.symmetric)
        for near in (True, chance.random() < 0.4):
            if other := unstated(relation, around, chance, near):
                wording = with_slots(chance.choice(other.wordings))
                labels.setdefault(reverse(wording) if chance.random() < 0.15 else wording, False)
    return Example(Query(pair.text, pair.subject_span, pair.object_span, tuple(labels)), tuple(labels.values()))
