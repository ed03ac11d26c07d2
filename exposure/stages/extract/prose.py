"""Turns text as the web has it into plain prose for mining, and maps places in that prose back to the document."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

_BLOCKS = "p|div|hr|li|[uod]l|d[td]|h[1-6]|title|table|t[rdh]|blockquote|section|article|figcaption|caption"
_ATTRIBUTES = r"""(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))?){0,20}\s*/?>"""
_ADDRESS = r"""\((?:[^()\s]|\([^()\s]*\)){0,500}(?: ["'][^\n"]{0,100}["'])?\)"""
_FOOTNOTE = r"\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|\^\w{1,20}|[a-z]|(?:[Nn]ote|nb) \d+|[a-z ]{1,20} needed|edit|sic"
# Each branch starts with a literal character, which lets the regular expression skip quickly over plain text.
_MARKUP = re.compile(
    "|".join(
        (
            r"<(?:!--[^<>]{0,2000}-->|(?P<aside>sup|ref|script|style)\b[^<>/]{0,300}>.{0,500}?</(?P=aside)>)",
            rf"<(?P<block>/?(?i:{_BLOCKS}){_ATTRIBUTES})",
            rf"<(?P<line>(?i:br){_ATTRIBUTES})",
            rf"</?[A-Za-z][A-Za-z0-9]{{0,9}}{_ATTRIBUTES}",
            r"&(?P<entity>#?\w{1,10};)",
            rf"!\[[^\[\]\n]{{0,200}}\]{_ADDRESS}",
            rf"\[(?:\[(?:{_FOOTNOTE})\]|{_FOOTNOTE})\](?:{_ADDRESS})?",
            r"\[\[(?:[^\[\]|\n]{1,200}\|)?(?=[^\[\]|\n]{1,200}\]\])",
            r"\[(?=[^\[\]]{1,200}\](?:\(|\[[\w -]{0,40}\]))",
            rf"\](?:\]|{_ADDRESS}|\[[\w -]{{0,40}}\])",
            r"\*(?<!\w\*(?=\w))\**",
            r"_(?<!\w_)_*|__*(?!\w)",
            r"``*|'''*",
            *"¹²³⁰⁴⁵⁶⁷⁸⁹†‡\xad\u200b\ufeff",
        )
    )
)
_LINE_START = re.compile(r"[ \t]*(?:> ?)*(?:(?P<heading>#{1,6} +)|(?P<entry>[-+•] +|\d{1,3}[.)] +))?[ \t]*")
_OWN_LINE = re.compile(r"\(?[A-Ea-e]\) |[a-e]\. |\||[A-Z][\w ]{1,20}: ")
_OPEN_END = re.compile(r"(?:,|\b(?:in|of|at|on|by|to|for|from|with|the|an?|and|was|is|that|married))$")
_CLOSED_END = re.compile(r"[.!?:;|][\"”’')]*$")
_SMALL_WORD = re.compile(r"\b[a-z]{2,}")
# Text is wrapped at about 60 to 100 characters. A shorter line is a heading, and a longer one is a paragraph.
_WRAPPED_LENGTHS = range(45, 121)


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class _Edited:
    """A text after some replacements, which knows where each of its characters came from."""

    def __init__(self, original: str, edits: Iterator[_Edit]) -> None:
        pieces, position, length = [], 0, 0
        self._starts, self._origins = [0], [(0, 0)]
        for start, end, replacement in edits:
            pieces += [original[position:start], replacement]
            length += start - position
            self._starts += [length, length + len(replacement)]
            self._origins += [(start, end - start), (end, 0)]
            position, length = end, length + len(replacement)
        self.text = "".join([*pieces, original[position:]])

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, position: int) -> tuple[int, int]:
        piece = bisect_right(self._starts, position) - 1
        origin, replaced = self._origins[piece]
        start = origin if replaced else origin + position - self._starts[piece]
        return start, start + (replaced or 1)


class Prose:
    """A document without HTML, Markdown and footnote marks, and with its hard-wrapped lines joined."""

    def __init__(self, document: str) -> None:
        self._bare = _Edited(document, _markup(document))
        self._joined = _Edited(self._bare.text, _layout(self._bare.text))
        self.text = self._joined.text

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Returns the part of the document from which `text[start:end]` was made."""
        return self._bare.span(*self._joined.span(start, end))


def _markup(text: str) -> Iterator[_Edit]:
    for found in _MARKUP.finditer(text):
        start, end = found.span()
        replacement = "\n\n" if found["block"] else "\n" if found["line"] else ""
        if found["entity"]:
            replacement = html.unescape(found[0]).replace("\xa0", " ").strip("\xad\u200b")
        elif (
            found[0] == "*"
            and text.startswith(" ", end)
            and not text[max(start - 4, 0) : start].rpartition("\n")[2].strip()
        ):
            replacement = "-"
        yield _Edit(start, end, replacement)


def _layout(text: str) -> Iterator[_Edit]:
    """Removes the marks of headings, quotations and lists, and turns a break in mid-sentence into a space."""
    previous, previous_end, position = "", 0, 0
    for whole in text.split("\n"):
        if whole[:1].isalpha() and (not previous or len(previous) >= _WRAPPED_LENGTHS.stop):
            # Most lines have no marks, and follow a paragraph that cannot run on.
            previous = whole.rstrip()
            previous_end, position = position + len(previous), position + len(whole) + 1
            continue
        marks = _LINE_START.match(whole)
        assert marks is not None
        line, start = whole[marks.end() :].rstrip(), position + marks.end()
        if previous and line and not (marks["heading"] or marks["entry"]) and _runs_on(previous, line):
            yield _Edit(previous_end, start, "" if re.search(r"\w-$", previous[-2:]) else " ")
        elif marks.end():
            yield _Edit(position, start, "")
        previous, previous_end = "" if marks["heading"] else line, start + len(line)
        position += len(whole) + 1


def _runs_on(line: str, following: str) -> bool:
    if len(line) >= _WRAPPED_LENGTHS.stop or _OWN_LINE.match(following):
        return False
    if following[0].islower() or _OPEN_END.search(line[-10:]):
        return True
    # A heading has few words in lower case, and the line after it is often a whole paragraph.
    is_prose = len(line) in _WRAPPED_LENGTHS and len(_SMALL_WORD.findall(line)) >= 4
    return is_prose and len(following) < _WRAPPED_LENGTHS.stop and not _CLOSED_END.search(line[-4:])
