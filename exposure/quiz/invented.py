"""Makes up names for questions about subjects that do not exist.

`count` searches for these names too, so that a question uses only those that the corpus is known to lack.
"""

import random

_COUNT = 128
_ONSETS = ("Br", "D", "Dr", "F", "Gr", "H", "K", "L", "M", "P", "Qu", "S", "T", "Th", "V", "Z")
_MIDDLES = ("alv", "ern", "olm", "urv", "ask", "ild", "ozz", "ymb", "eph", "orv")
_ENDINGS = ("ath", "enok", "irra", "odan", "ulet", "awin", "essa", "umar")


def invented_names(seed: int) -> list[str]:
    chance = random.Random(seed)

    def word() -> str:
        return "".join(parts[int(chance.random() * len(parts))] for parts in (_ONSETS, _MIDDLES, _ENDINGS))

    return sorted({f"{word()} {word()}" for _ in range(_COUNT)})
