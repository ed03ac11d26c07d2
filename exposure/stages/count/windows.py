"""Cuts the passages around many answers at once. `passages.window` is the definition, and takes the unusual cases."""

import numpy as np

from exposure.arrays import Flags, Ints
from exposure.language.passages import LONGEST_MEAN_WORD, PASSAGE_WORDS, window
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.splitting import compiled

_IS_SPACE = np.array([chr(byte).isspace() and byte < 0x80 for byte in range(256)])
# With fewer words around the answer, the text that shows a script without spaces might not be read.
_FEWEST_SPARE = 150


def windows(batch: FoldedBatch, document: Ints, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Takes and returns positions in the bytes of the batch."""
    low, high = batch.raw_edges[document] + 1, batch.raw_edges[document + 1] - 1
    first, last, is_plain = start.copy(), end.copy(), np.ones(len(start), bool)
    _widen(batch.bytes, _IS_SPACE, low, high, first, last, is_plain)
    others = np.flatnonzero(~is_plain)
    texts = {a: batch.raw[a:b].decode() for a, b in set(zip(low[others].tolist(), high[others].tolist(), strict=True))}
    offsets = batch.code_points(low[others])
    spans = (batch.code_points(each[others]) - offsets for each in (start, end))
    found = list(map(window, map(texts.__getitem__, low[others].tolist()), *(each.tolist() for each in spans)))
    first[others], last[others] = batch.byte_positions(np.array(found, np.int64).reshape(-1, 2).T + offsets)
    return first, last


@compiled
def _widen(text: np.ndarray, is_space: Flags, low: Ints, high: Ints, first: Ints, last: Ints, is_plain: Flags) -> None:
    def walk(position: int, limit: int, step: int, wanted: int, reach: int) -> tuple[int, int]:
        """Returns how many words lie from `position` on, at most `wanted`, and where the last one ends.

        The number is -1 if the text is not plain: it has a wide space or another script, or its words are too long.
        """
        words, origin, edge, in_a_word = 0, position, position, False
        while position != limit:
            place = position if step > 0 else position - 1
            byte = text[place]
            if byte >= 0xC2:
                is_dash_or_quote = byte == 0xE2 and text[place + 1] == 0x80 and 0x90 <= text[place + 2] <= 0xA7
                if (byte >= 0xE0 and not is_dash_or_quote) or (byte == 0xC2 and text[place + 1] <= 0xA0):
                    return -1, origin
            if abs(position - origin) >= reach:
                return -1, origin
            position += step
            if is_space[byte]:
                if in_a_word and words == wanted:
                    break
                in_a_word = False
            else:
                words, in_a_word, edge = words + (not in_a_word), True, position
        return words, edge

    for row in range(len(first)):
        inside, _ = walk(first[row], last[row], 1, PASSAGE_WORDS, len(text))
        spare = PASSAGE_WORDS - inside
        reach = spare * LONGEST_MEAN_WORD
        if inside < 0 or spare < _FEWEST_SPARE:
            is_plain[row] = False
            continue
        after, end = walk(last[row], high[row], 1, spare - spare // 2, reach)
        before, start = walk(first[row], low[row], -1, spare - after, reach)
        if after >= 0 and 0 <= before < spare - after:
            after, end = walk(last[row], high[row], 1, spare - before, reach)
        is_plain[row] = after >= 0 and before >= 0
        first[row], last[row] = start, end
