"""Reads JSON one value at a time, so that a large array never has to fit in memory.

The standard decoder parses each value, so that a file may hold the NaN that Python and pandas write, and a caller can
keep numbers as they are written. This module only finds where values start, and which line they are on.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

_CHUNK = 1 << 20
_SPACE = re.compile(r"\s*")
# An error this near to the end of the buffer may only mean that a word such as "false" was cut in two.
_LONGEST_WORD = 16


class Value(NamedTuple):
    content: Any
    characters: int
    place: str
    """For messages: "entry 3" in an array, and otherwise "line 3"."""


class BadJson(ValueError):
    """The text is no JSON, or one value in it is too large. The message names the line."""


def json_values(text: IO[str], decoder: json.JSONDecoder, most_characters: float) -> Iterator[Value]:
    """Yields each value of any run of JSON values. An array at the top level yields its entries."""
    buffer = _Buffer(text, decoder, most_characters)
    while sign := buffer.next_sign():
        if sign != "[":
            place = f"line {buffer.line()}"
            yield Value(*buffer.take_value(), place)
            continue
        buffer.position += 1
        entries = 0
        while (sign := buffer.next_sign()) != "]":
            if entries:
                if sign != ",":
                    raise BadJson(f"line {buffer.line()}: bad JSON: Expecting ',' or ']'")
                buffer.position += 1
                buffer.next_sign()
            entries += 1
            yield Value(*buffer.take_value(), f"entry {entries}")
        buffer.position += 1


class _Buffer:
    """The part of the text that is being parsed. It grows until it holds one whole value."""

    def __init__(self, stream: IO[str], decoder: json.JSONDecoder, most_characters: float) -> None:
        self._stream, self._decoder, self._most = stream, decoder, most_characters
        self._text, self._line, self._counted = "", 1, 0
        self.position = 0

    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._line

    def next_sign(self) -> str:
        """Skips white space, and returns the character after it, or "" at the end of the text."""
        while True:
            self.position = _SPACE.match(self._text, self.position).end()  # type: ignore[union-attr]
            if self.position < len(self._text) or not self._read_more():
                return self._text[self.position : self.position + 1]

    def take_value(self) -> tuple[Any, int]:
        while True:
            try:
                content, end = self._decoder.raw_decode(self._text, self.position)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _LONGEST_WORD
                if is_cut and self._read_more():
                    continue
                self.position = error.pos
                raise BadJson(f"line {self.line()}: bad JSON: {error.msg}") from None
            except (RecursionError, ValueError):
                raise BadJson(f"line {self.line()}: bad JSON: too deeply nested, or too long a number") from None
            if end > len(self._text) - _LONGEST_WORD and not isinstance(content, dict) and self._read_more():
                continue  # a number may go on in the next chunk
            size, self.position = end - self.position, end
            return content, size

    def _read_more(self) -> bool:
        held = len(self._text) - self.position
        if held > self._most:
            raise BadJson(f"line {self.line()}: one value is over the limit of {self._most:,.0f} characters")
        # The buffer grows fourfold, because each attempt parses the value from its start.
        if not (more := self._stream.read(int(min(max(3 * held, _CHUNK), self._most + 1 - held)))):
            return False
        self.line()
        self._text, self.position, self._counted = self._text[self.position :] + more, 0, 0
        return True
