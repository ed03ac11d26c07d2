"""Which examples the shipped model is trained on, and in which order."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from exposure.models.relation.folder import Design
from exposure.models.relation.query import Example, Query
from training.chance import chance_examples, dropped_in_examples
from training.contrasts import ContrastWriter
from training.passages import written_pairs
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
LEARNING_RATE, STEP_SIZE = 8e-4, 24
_MOST_OF_A_RELATION = 250
_SWAPPED_SHARE = 0.4
# Cue words are looked for this many characters around the two names.
_CUE_REACH = 66


class Share(NamedTuple):
    """How many examples a source gives, and from which point of the run on. A small source is read several times."""

    examples: int
    start: float = 0.0


MIX = {
    "fewrel": Share(6_000),
    "knowledgenet": Share(3_000),
    "fewrel_de": Share(500),
    "docred": Share(10_000),
    "webred": Share(3_000, 0.1),
    "web": Share(4_000, 0.1),
    "co-mentions": Share(11_000, 0.1),
    "passages": Share(11_000),
    "templates": Share(6_000),
    "contrasts": Share(5_000),
    "chance": Share(2_400),
    "dropped in": Share(2_500, 0.2),
}


def examples(sources: Sources) -> list[Example]:
    """The examples of all sources, spread evenly over the run in a seeded order."""
    timed: list[tuple[float, Example]] = []
    for name, stream in streams(sources).items():
        count, start = MIX[name]
        times = (start + (1 - start) * (number + 0.5) / count for number in range(count))
        timed += zip(times, stream, strict=False)
    return [example for _, example in sorted(timed, key=lambda each: each[0])]


def streams(sources: Sources) -> dict[str, Iterator[Example]]:
    """An endless supply of examples from each source. Each has its own seed, so a change to one leaves the rest."""
    chances = {name: random.Random(f"{SEED} {name}") for name in MIX}
    pairs = {
        "fewrel": _trainable(sources.sentences("fewrel")),
        "knowledgenet": _trainable(sources.sentences("knowledgenet")),
        "fewrel_de": _trainable(sources.sentences("fewrel_de")),
        "docred": _trainable(sources.docred(chances["docred"])),
        "webred": _trainable(sources.webred()),
        "web": _trainable(sources.web()),
        "co-mentions": _trainable(sources.co_mentions()),
    }
    stated = [pair for pair in (*pairs["fewrel"], *pairs["knowledgenet"]) if pair.stated]
    neighbours = [pair.text for pair in stated if pair.text.endswith(".") and not re.search(r"\b[XY]\b", pair.text)]
    passes: dict[str, Callable[[], Iterable[Pair]]] = {
        name: partial(_at_most, _MOST_OF_A_RELATION, own, chances[name]) for name, own in pairs.items()
    }
    passes["passages"] = partial(written_pairs, neighbours, chances["passages"])
    found = {name: _endless(one_pass, chances[name]) for name, one_pass in passes.items()}
    found["templates"] = iter(Writer(stated, chances["templates"]).example, None)
    found["contrasts"] = iter(ContrastWriter(stated, chances["contrasts"]).example, None)
    found["chance"] = chance_examples(sources, chances["chance"])
    found["dropped in"] = dropped_in_examples(sources, chances["dropped in"])
    return {name: map(partial(_perhaps_swapped, chance=chances[name]), found[name]) for name in MIX}


def _endless(one_pass: Callable[[], Iterable[Pair]], chance: random.Random) -> Iterator[Example]:
    while pairs := list(one_pass()):
        yield from (_example(pair, chance) for pair in chance.sample(pairs, len(pairs)))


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
