"""Model-written passages from training/passages/, in the voices of real pages: news, reviews, lists and captions.

In those files, a line such as "# P19 X was born in Y" names a relation. Under it, "+" starts a passage that states the
relation and "-" one that does not. A bar stands for a line break.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from exposure.models.relation.query import closest
from training.relations import RELATIONS
from training.sources import Pair

_FOLDER = Path(__file__).with_suffix("")
_SLOT = re.compile(r"\b[XY]\b")
# The objects of these are usually common nouns. The model is told that much about an object.
_OF_COMMON_NOUNS = frozenset(
    ("P106", "P641", "P413", "P1303", "P412", "P509", "P136", "P7937", "P105", "P462", "P279")
) | {"treats", "causes", "currency"}
_SHARE_WITH_A_NEIGHBOUR = 0.45


def written_pairs(neighbours: Sequence[str], chance: random.Random) -> Iterator[Pair]:
    """Every passage once. Many get a real sentence before or after them, since a window is seldom one sentence."""
    for file in sorted(_FOLDER.glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith("#"):
                relation = line.split()[1]
            elif line:
                text = line[2:].replace(" | ", "\n")
                if text[0].isupper() and chance.random() < _SHARE_WITH_A_NEIGHBOUR:
                    text = chance.choice(neighbours) + chance.choice("  \n") + text
                if text.endswith(".") and chance.random() < _SHARE_WITH_A_NEIGHBOUR:
                    text += chance.choice("  \n") + chance.choice(neighbours)
                yield _pair(relation, text, line[0] == "+", chance)


def _pair(relation: str, text: str, stated: bool, chance: random.Random) -> Pair:
    is_common = relation in _OF_COMMON_NOUNS and chance.random() < 0.8
    names = {"X": "Xxxx", "Y": "1900" if RELATIONS[relation].group == "date" else "yyyy" if is_common else "Yyyy"}
    text = _SLOT.sub(lambda slot: names[slot[0]], text)
    subjects, objects = ([each.span() for each in re.finditer(name, text)] for name in names.values())
    spans = closest(subjects, objects)
    assert spans, f"a passage of {relation} lacks X or Y: {text}"
    return Pair(names["X"], relation, text, *spans, stated)
