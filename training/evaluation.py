"""The figures of the model card. `dev` is for tuning and calibration, and `test` is for the published figures only."""

import random
import re
from collections.abc import Iterable

from exposure.models.relation.finetuning import Figures
from exposure.models.relation.query import Query
from exposure.models.relation.runtime import RelationModel
from training.relations import HELD_OUT, RELATIONS, with_slots
from training.sources import Pair, Sentences, Sources, Split, split_of

_SYLLABLES = ("bar", "dov", "el", "fen", "gil", "hask", "ith", "lor", "mur", "nev", "osk", "pel", "tam", "ulm", "vor")


def query_of(pair: Pair) -> Query:
    wording = with_slots(pair.wording or RELATIONS[pair.relation].wordings[0])
    return Query(pair.text, pair.subject_span, pair.object_span, (wording,))


def part(pairs: Iterable[Pair], *splits: Split) -> list[Pair]:
    return [pair for pair in pairs if split_of(pair.subject) in splits]


def figures(model: RelationModel, sources: Sources, split: Split) -> dict[str, Figures]:
    chance = random.Random(0)
    web = part(sources.web(), split)
    measures = {
        "web passages": web,
        "web passages, invented names": [_renamed(pair, chance) for pair in web],
        "co-mentions in a corpus": part(sources.co_mentions(), split),
        "WebRED": part(sources.webred(), split),
        "held-out relations, FewRel": _with_mistaken_relations(sources, "fewrel", split, HELD_OUT, chance),
        "German FewRel": _with_mistaken_relations(sources, "fewrel_de", split, frozenset(RELATIONS), chance),
    }
    return {
        name: Figures.of(
            [each[0] for each in model.scores(list(map(query_of, pairs)))], [each.stated for each in pairs]
        )
        for name, pairs in measures.items()
        # The co-mentions were labelled for training and tuning, so they have no `test` rows.
        if pairs
    }


def _with_mistaken_relations(
    sources: Sources, name: Sentences, split: Split, relations: frozenset[str], chance: random.Random
) -> list[Pair]:
    """FewRel has no negatives. Each of up to 150 positives gets one: a sentence of another relation of its group."""
    pairs = part(sources.sentences(name), split)
    stated = [pair for pair in pairs if pair.relation in relations]
    chosen = []
    for pair in chance.sample(stated, min(len(stated), 150)):
        group = RELATIONS[pair.relation].group
        others = [each for each in pairs if each.relation != pair.relation and RELATIONS[each.relation].group == group]
        if others:
            chosen += [pair, chance.choice(others)._replace(relation=pair.relation, stated=False)]
    return chosen


def _renamed(pair: Pair, chance: random.Random) -> Pair:
    """The pair with an invented name for each capitalised one, wherever that name stands whole."""
    spans = {"subject_span": pair.subject_span, "object_span": pair.object_span}
    names = {pair.text[start:end] for start, end in spans.values()}
    invented = {
        name: " ".join("".join(chance.sample(_SYLLABLES, 2)).title() for _ in name.split())
        for name in sorted(names, key=lambda name: (-len(name), name))
        if name[0].isupper()
    }
    whole = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, invented)) or '(?!)'})(?!\w)")
    text, position, moved = "", 0, {}
    for role, (start, end) in sorted(spans.items(), key=lambda each: each[1]):
        text += whole.sub(lambda name: invented[name[0]], pair.text[position:start])
        name = invented.get(pair.text[start:end], pair.text[start:end])
        moved[role], text, position = (len(text), len(text) + len(name)), text + name, end
    text += whole.sub(lambda name: invented[name[0]], pair.text[position:])
    return pair._replace(text=text, subject_span=moved["subject_span"], object_span=moved["object_span"])
