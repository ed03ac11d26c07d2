"""Invented names. Each has a word of its own that English lacks, so that no two can be confused by accident."""

from random import Random

from wordfreq import zipf_frequency

_ONSETS = ("b", "br", "d", "dr", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "t", "tr", "v", "z")
_ENDINGS = ("n", "r", "l", "th", "s", "nd", "rk", "na", "ra")
_FORMS = {
    "town": ("{}",),
    "company": ("{} Industries", "{} Motors", "{} Corporation"),
    "school": ("{} University", "{} College"),
    "book": ("The Lantern of {}", "Letters from {}", "The {} Garden"),
    "film": ("Escape from {}", "The {} Affair", "Midnight in {}"),
}
_NAMESAKES = {"town": ("New {}", "{} Heights"), "book": ("{} Revisited",), "film": ("{} II", "{} 2")}


class Names:
    def __init__(self, random: Random) -> None:
        self._random, self._used = random, set[str]()
        self._given = [self._word() for _ in range(40)]

    def new(self, kind: str) -> str:
        if kind == "person":
            return f"{self._random.choice(self._given)} {self._word()}"
        return self._random.choice(_FORMS[kind]).format(self._word())

    def namesake(self, kind: str, name: str) -> str:
        """A relative, a sequel or a nearby place."""
        if kind == "person":
            given, surname = name.split()
            return f"{self._random.choice([each for each in self._given if each != given])} {surname}"
        return self._random.choice(_NAMESAKES[kind]).format(name)

    def _word(self) -> str:
        choose = self._random.choice
        while True:
            word = "".join(choose(_ONSETS) + choose("aeiou") for _ in range(2)) + choose(_ENDINGS)
            if word not in self._used and not zipf_frequency(word, "en"):
                self._used.add(word)
                return word.capitalize()
