"""The band ranker: a linear model that scores each co-mention during the scan, and the bands of its score.

It reads the words and signs around the two names, and never the names. `python -m training.bands` fits its weights.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from exposure.arrays import Flags, Ints, bounds, expand
from exposure.facts.catalogue import Relation
from exposure.identity import key
from exposure.language.packs import ENGLISH, Language
from exposure.resources import CONF
from exposure.stages.count.folding import FoldedBatch, Hashes
from exposure.stages.count.phrases import index_in
from exposure.store.bands import WEIGHTS_FILE

# The bytes that are read before the first name, at each end of the text between the names, and after the second.
_BEFORE, _BETWEEN, _AFTER = 28, 44, 14
# A feature is one number. From its lowest bit, it holds a word's first letters or a small count, the slot that says
# where the word stood or what was counted, the order of the names, and a hash of the relation or 0 for any relation.
_STEM_BYTES, _SLOT_SHIFT, _ORDER_SHIFT, _RELATION_SHIFT, _RELATION_BITS = 5, 40, 45, 46, 17
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_STEM_BYTES + 1)])
_GAPS = np.array([2, 3, 5, 8, 12, 17, 24, 33, 45, 60, 89, 130, 200, 350])
# The weights were fitted on whole names. A shortened one means something else about a third of the time.
_COST_OF_A_SHORTENED_NAME = 400

_LOWER = np.frombuffer(bytes(range(256)).lower().translate(bytes.maketrans(b"123456789", b"0" * 9)), np.uint8)
_SPACE, _SIGN, _WORD = 0, 1, 2
_KINDS = np.array([_WORD if chr(each).isalnum() or each > 127 else _SIGN for each in range(256)], np.uint8)
_KINDS[list(b" \t\r\0")] = _SPACE


class Weights(NamedTuple):
    features: Hashes
    weights: Ints
    """Thousandths of log-odds. They are whole numbers, so that every machine puts a passage in the same band."""
    edges: Ints
    """The lowest score of each band but the first."""


class CoMentions(NamedTuple):
    """Pairs of names in a batch. `spans` has four rows of code points: each name's start and end, in text order."""

    spans: Ints
    is_subject_first: Flags
    relation: Ints
    """The place of each one's relation among those that the ranker was made for."""
    shortened: Ints | int = 0
    """How many of the two names are shortened forms."""


@cache
def shipped_weights() -> Weights:
    stored = safetensors.numpy.load((CONF / WEIGHTS_FILE).read_bytes())
    return Weights(stored["features"], stored["weights"].astype(np.int64), stored["edges"])


def is_general(features: Hashes) -> Flags:
    return features < 1 << _RELATION_SHIFT


class BandRanker:
    """A relation that has no weights of its own is scored by its cues and by what all relations share."""

    def __init__(self, relations: Sequence[Relation], weights: Weights, language: Language) -> None:
        self._weights, self._language = weights, language
        order = np.argsort(weights.features)
        self._features, self._by_feature = weights.features[order], np.append(weights.weights[order], 0)
        self._codes = np.array([key(each.name) % (2**_RELATION_BITS - 1) + 1 for each in relations], np.int64)
        cues = {
            int.from_bytes(word.encode()[:_STEM_BYTES], "little") | number << _SLOT_SHIFT
            for number, relation in enumerate(relations)
            for cue in relation.cues
            for word in cue.lower().split()
            if word == cue.lower() or word not in ENGLISH.words("function")
        }
        self._cues = np.array(sorted(cues), np.uint64)

    def scores(self, batch: FoldedBatch, found: CoMentions) -> Ints:
        owner, features = self.features(batch, found)
        place = np.searchsorted(self._features, features)
        weights = self._by_feature[place] * (self._features.take(place, mode="clip") == features)
        scores = np.bincount(owner, weights, len(found.relation)).astype(np.int64)
        return scores - _COST_OF_A_SHORTENED_NAME * found.shortened

    def bands(self, scores: Ints) -> Ints:
        return np.searchsorted(self._weights.edges, scores, side="right")

    def features(self, batch: FoldedBatch, found: CoMentions) -> tuple[Ints, Hashes]:
        """Returns every feature with its co-mention's row. Each comes once in general and once for its relation."""
        count, rows = len(found.relation), np.arange(len(found.relation))
        in_bytes = batch.byte_positions(found.spans)
        tokens = _tokens(batch, in_bytes)
        owner, stretch = np.divmod(tokens.stretch, _STRETCHES)
        is_cue = index_in((tokens.stem | found.relation[owner] << _SLOT_SHIFT).view(np.uint64), self._cues) >= 0
        is_between = (stretch == _HEAD) | (stretch == _TAIL)

        def counted(which: Flags, most: int) -> Ints:
            return np.bincount(owner[which], minlength=count).clip(max=most)

        # The tokens that touch the names, or -1, which stands for an empty one.
        first, last = (edges.reshape(-1, _STRETCHES).T for edges in (tokens.edges[:-1], tokens.edges[1:] - 1))
        first, last = np.where(first <= last, [first, last], -1)
        inner = np.where(last[_TAIL] >= 0, last[_TAIL], last[_HEAD])
        touching = last[_LEAD], first[_HEAD], inner, first[_TRAIL]
        stems = np.append(np.where(tokens.is_capital & ~is_cue, ord("X"), tokens.stem), 0)
        cues = np.append(is_cue, False)

        breaks = batch.sentence_breaks(in_bytes[1], in_bytes[2], self._language).clip(max=3)
        gap = np.searchsorted(_GAPS * self._language.traits.length, found.spans[2] - found.spans[1], side="right")
        apart = np.where(breaks > 0, 3, gap // 5)
        cue_beside = cues[inner] | cues[np.where(inner > first[_HEAD], inner - 1, -1)]
        whole = [
            *(stems[each] for each in touching),
            gap,
            breaks,
            counted(is_between & tokens.is_capital, 5) * 4 + apart,
            counted(is_between & (tokens.stem == ord(",")), 3) * 4 + apart,
            counted(tokens.stem == ord("\n"), 3),
            counted(is_between & is_cue, 1) * 4 + apart,
            counted(~is_between & is_cue, 1) * 4 + apart,
            cue_beside * 4 + apart,
            # For names that are close, the first letters of what follows one and of what precedes the other.
            np.where(apart < 2, stems[first[_HEAD]] & 0xFFFF | (stems[inner] & 0xFFFFFF) << 16, 0),
        ]
        slots = len(whole) + stretch + _STRETCHES * (breaks > 0)[owner]
        general = np.concatenate(
            [*(value | slot << _SLOT_SHIFT for slot, value in enumerate(whole)), tokens.stem | slots << _SLOT_SHIFT]
        )
        owner = np.concatenate([np.tile(rows, len(whole)), owner])
        general |= found.is_subject_first.astype(np.int64)[owner] << _ORDER_SHIFT
        own = general | self._codes[found.relation][owner] << _RELATION_SHIFT
        return np.tile(owner, 2), np.concatenate([general, own]).view(np.uint64)


# The stretches of text that are read. Where the names are close, the head is all that lies between them.
_LEAD, _HEAD, _TAIL, _TRAIL, _STRETCHES = range(5)


class _Tokens(NamedTuple):
    """The words and signs of all stretches. Stretch `s` has the tokens `edges[s]:edges[s + 1]`."""

    stretch: Ints
    stem: Ints
    is_capital: Flags
    edges: Ints


def _tokens(batch: FoldedBatch, in_bytes: Ints) -> _Tokens:
    """Copies out the stretches and splits only those, which costs far less than splitting the whole batch."""
    left, left_end, right, right_end = in_bytes
    document = np.searchsorted(batch.raw_edges, left, side="right") - 1
    is_far = right - left_end > 2 * _BETWEEN
    starts = [np.maximum(left - _BEFORE, batch.raw_edges[document]), left_end, right - _BETWEEN * is_far, right_end]
    ends = [left, np.where(is_far, left_end + _BETWEEN, right), right]
    ends.append(np.minimum(right_end + _AFTER, batch.raw_edges[document + 1]))
    stretch, position = expand(np.stack(starts, axis=1).ravel(), np.stack(ends, axis=1).ravel())
    text = batch.bytes[position]
    kind = _KINDS[text]
    goes_on = np.zeros(len(text) + 1, bool)
    goes_on[1:-1] = (kind[1:] == _WORD) & (kind[:-1] == _WORD) & (stretch[1:] == stretch[:-1])
    start, last = (np.flatnonzero((kind != _SPACE) & ~joined) for joined in (goes_on[:-1], goes_on[1:]))
    padded = np.concatenate([_LOWER[text], np.zeros(8, np.uint8)])
    eight_bytes = np.ndarray(len(text) + 1, "<i8", padded, strides=(1,))
    stem = eight_bytes[start] & _MASKS[np.minimum(last + 1 - start, _STEM_BYTES)]
    is_capital = (text[start] >= ord("A")) & (text[start] <= ord("Z"))
    return _Tokens(stretch[start], stem, is_capital, bounds(stretch[start], _STRETCHES * len(left)))
