"""Makes the patterns of RE2 hold in every script. RE2's own \\b, \\w, \\d and \\s know only ASCII.

Engines that know Unicode either backtrack, so that one pattern could stall a pass, or read another syntax. So a pattern
is translated instead, and stays one of RE2:

- \\d and \\s become lists of ranges, and so does \\w between square brackets.
- Where case is ignored, letters also get the spellings that RE2 does not know, such as "ss" for "ß".
- A pattern with \\b or \\w reads a *padded* text, in which each character stands between two ASCII ones of its kind.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

PADDED_LENGTH = 4

_TOKEN = re.compile(
    r"""\\Q(?P<quoted>.*?)(?:\\E|\Z)
    | (?P<word>\\[bBwW])
    | (?P<group>\((?:\?P?<\w+>|\?(?P<on>\w*)-?(?P<off>\w*)[:)])?|\))
    | (?P<repeat>[*+?]|\{\d+(?:,\d*)?\})
    | (?P<sign>[|^$]|\\[Az])
    | (?P<set>\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\\[pPx]\{.*?\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\.|\.)
    | (?P<letter>.)""",
    re.VERBOSE | re.DOTALL,
)
# The loose and the padded form of each. The ranges of \w would make a repeat of it too large for RE2.
_OF_WORDS = {
    r"\b": ("(?:)", r"\b"),
    r"\B": ("(?:)", r"\B"),
    r"\w": (r"(?-i:[\w[:^ascii:]])", r"(?:w\x01.w)"),
    r"\W": (r"[^\w]", r"(?:[ \n]\x01(?s:.)[ \n])"),
}
_DOTTED_AND_DOTLESS = "iIİı"
# The spellings of a run such as "sssss…" multiply, so it is taken in parts.
_MOST_LETTERS_AT_ONCE = 8


class Expression(NamedTuple):
    loose: str
    """It reads plain text, and matches wherever the pattern does."""
    padded: str | None
    """The exact pattern, for padded text. It is None if `loose` matches nowhere else."""


def caseless(text: str) -> str:
    """Unicode's full case folding. The language is not known, so the dotted and dotless i of Turkish are both i."""
    return text.casefold().replace("i\u0307", "i").replace("ı", "i")


def translated(pattern: str, ignore_case: bool) -> Expression:
    """RE2 must have accepted the pattern."""
    parts, flags = list(_parts(pattern, ignore_case)), "i" * ignore_case
    loose, exact = ("".join(forms) for forms in zip(("", ""), *(_forms(*part) for part in parts), strict=True))
    needs_padding = any(kind == "word" for kind, _ in parts)
    return Expression(f"(?{flags}:{loose})", f"(?{flags}:{exact})" if needs_padding else None)


def _forms(kind: str, text: str) -> tuple[str, str]:
    if kind == "word":
        return _OF_WORDS[text]
    # In a padded text only a first pad is followed by \x01, so a match cannot start between a character's pads.
    return text, rf"(?:[w \n]\x01{text}[w \n])" if kind == "set" else text


def padded(text: str) -> str:
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    wide = np.ones((len(codes), PADDED_LENGTH), "<u4")
    wide[:, 0] = wide[:, 3] = _pads()[codes]
    wide[:, 2] = codes
    return wide.tobytes().decode("utf-32-le")


def _parts(pattern: str, ignore_case: bool) -> Iterator[tuple[str, str]]:
    """Yields the translation in parts, each with its kind. A "set" matches exactly one character."""
    tokens = list(_tokens(pattern, ignore_case))
    # A repeat applies to one letter, which is then no part of the run before it.
    is_in_a_run = [
        kind == "caseless" and following != "repeat"
        for (kind, _), (following, _) in zip(tokens, [*tokens[1:], ("", "")], strict=False)
    ]
    for is_run, numbers in groupby(range(len(tokens)), is_in_a_run.__getitem__):
        own = [tokens[number] for number in numbers]
        for kind, text in [("caseless", "".join(text for _, text in own))] if is_run else own:
            yield from _any_spelling(caseless(text)) if kind == "caseless" else [(kind, text)]


def _tokens(pattern: str, ignore_case: bool) -> Iterator[tuple[str, str]]:
    ignores = [ignore_case]
    for token in _TOKEN.finditer(pattern):
        kind, text = str(token.lastgroup), token[0]
        if kind in ("letter", "quoted"):
            yield from (("caseless", each) if ignores[-1] else ("set", _escaped(each)) for each in token[kind])
            continue
        if kind == "group":
            inside = (ignores[-1] or "i" in (token["on"] or "")) and "i" not in (token["off"] or "")
            # "(?i)" ends with a bracket too, and changes the group that it stands in.
            ignores = ignores[: -1 if text.endswith(")") else None] + [inside] * (text != ")")
        yield kind, _in_every_script(text, ignores[-1]) if kind == "set" else text


def _in_every_script(one: str, ignores_case: bool) -> str:
    if re.fullmatch(r"\\[dsDS]", one):
        return f"[{_listed(one)}]"
    if not one.startswith("["):
        return one
    # A hyphen after a class is a character, and must not make a range with the last one of our list.
    one = re.sub(r"(\\[dswDSW])(-?)|\\.", lambda m: _listed(m[1]) + m[2].replace("-", r"\-") if m[1] else m[0], one)
    if ignores_case and not one.startswith("[^"):
        fits = pc.match_substring_regex(pa.array(_DOTTED_AND_DOTLESS), one).to_pylist()
        return f"(?:{one}|[{_DOTTED_AND_DOTLESS}])" if any(fits) else one
    return one


def _any_spelling(folded: str) -> Iterator[tuple[str, str]]:
    """Cuts the letters wherever no single character could stand for those on both sides."""
    yield "group", "(?:"
    start = reach = 0
    for place in range(len(folded)):
        reach = max(reach, *(place + len(letters) for letters, _ in _characters_for(folded[place:])))
        if reach == place + 1 or place + 1 - start == _MOST_LETTERS_AT_ONCE:
            yield from _alternatives(folded[start : place + 1])
            start = place + 1
    yield "group", ")"


def _alternatives(folded: str) -> Iterator[tuple[str, str]]:
    yield "group", "(?:"
    for number, (letters, characters) in enumerate(_characters_for(folded)):
        yield from [("sign", "|")] * bool(number)
        yield "set", f"[{_escaped(characters)}]"
        if rest := folded[len(letters) :]:
            yield from _alternatives(rest)
    yield "group", ")"


def _characters_for(folded: str) -> Iterator[tuple[str, str]]:
    """Yields each start of the text that a single character folds to, with all such characters."""
    yield folded[0], folded[0] + _unfolded().get(folded[0], "")
    yield from ((folded[:n], _unfolded()[folded[:n]]) for n in (2, 3) if n <= len(folded) and folded[:n] in _unfolded())


@cache
def _unfolded() -> dict[str, str]:
    characters: dict[str, str] = {}
    for each in regex.findall(r"\p{Changes_When_Casemapped}", _every_character()):
        characters[caseless(each)] = characters.get(caseless(each), "") + each
    return characters


def _escaped(text: str) -> str:
    return "".join(rf"\x{{{ord(each):x}}}" for each in text)


@cache
def _listed(kind: str) -> str:
    runs = regex.finditer(f"{kind}+", _every_character())
    return "".join(f"{_escaped(run[0][0])}-{_escaped(run[0][-1])}" for run in runs)


@cache
def _pads() -> np.ndarray:
    """A line break is padded with line breaks, so that ^ and $ still see it."""
    pads = np.full(sys.maxunicode + 1, ord(" "), np.uint8)
    for run in regex.finditer(r"\w+", _every_character()):
        pads[slice(*run.span())] = ord("w")
    pads[ord("\n")] = ord("\n")
    return pads


def _every_character() -> str:
    return np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
