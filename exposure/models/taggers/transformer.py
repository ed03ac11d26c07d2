"""A Hugging Face token classifier that runs in the Python worker, on ONNX Runtime or, with a GPU too, on PyTorch."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import regex
from tokenizers import Encoding, Tokenizer

from exposure.facts.types import Entity
from exposure.language.scripts import UNSPACED, UNSPACED_LETTER
from exposure.models.hardware import SmallModel
from exposure.models.hub import load_model, load_tokenizer
from exposure.models.taggers.base import RegisteredTagger, Tagger
from exposure.models.taggers.onnx_export import OnnxModel
from exposure.settings import TaggerSettings

# What does not fit the model is read in further windows, which overlap by this many tokens.
_OVERLAP = 64
_STANDS_APART = regex.compile(rf"[\p{{P}}{UNSPACED}]")


class TransformerTagger(RegisteredTagger):
    @classmethod
    def load(cls, settings: TaggerSettings, revision: str) -> Tagger:
        if settings.runtime == "torch":
            return TorchTagger(settings.name, revision, settings.batch_size)
        return OnnxTagger(settings.name, revision, is_int8=settings.runtime == "int8")

    @classmethod
    def convert(cls, settings: TaggerSettings) -> Path | None:
        if settings.runtime == "torch":
            return None
        return OnnxModel(settings.name, cls.revision(settings), is_int8=settings.runtime == "int8").folder

    def __init__(self, tokenizer: Tokenizer, labels: Sequence[str], max_tokens: int, batch_size: int) -> None:
        self._tokenizer, self._labels, self._batch_size = tokenizer, labels, batch_size
        tokenizer.no_padding()
        tokenizer.enable_truncation(max_tokens, stride=_OVERLAP)

    @abstractmethod
    def _logits(self, tokens: np.ndarray, mask: np.ndarray) -> np.ndarray: ...

    def tag(self, sentences: Sequence[str]) -> list[list[Entity]]:
        encodings = [self._tokenizer.encode(sentence) for sentence in sentences]
        windows = [(owner, each) for owner, first in enumerate(encodings) for each in (first, *first.overflowing)]
        windows.sort(key=lambda window: -len(window[1]))
        pieces: list[dict[int, tuple[int, int, Entity]]] = [{} for _ in sentences]
        for first in range(0, len(windows), self._batch_size):
            batch = windows[first : first + self._batch_size]
            tokens, mask = np.zeros((2, len(batch), len(batch[0][1])), np.int64)
            for row, (_, window) in enumerate(batch):
                tokens[row, : len(window)], mask[row, : len(window)] = window.ids, 1
            for (owner, window), logits in zip(batch, self._logits(tokens, mask), strict=True):
                self._note(window, logits, pieces[owner])
        return [join_words(_words(text, each), text) for text, each in zip(sentences, pieces, strict=True)]

    def _note(self, window: Encoding, logits: np.ndarray, pieces: dict[int, tuple[int, int, Entity]]) -> None:
        """A piece that two windows hold takes its label from the one in which it lies further from the edge."""
        scores = 1 / np.exp(logits - logits.max(-1, keepdims=True)).sum(-1)
        labels = logits.argmax(-1).tolist()
        rows = zip(window.tokens, window.word_ids, window.offsets, labels, scores.tolist(), strict=False)
        length = len(window)
        for place, (token, word, (start, end), label, score) in enumerate(rows):
            depth = min(place, length - place)
            # SentencePiece gives the mark for a space the offsets of the letter after it.
            if word is not None and token != "▁" and (start not in pieces or pieces[start][0] < depth):
                pieces[start] = depth, word, Entity(start, end, self._labels[label], score)


class TorchTagger(TransformerTagger):
    def __init__(self, name: str, revision: str, batch_size: int) -> None:
        tokenizer = load_tokenizer(name, revision)
        self._model = SmallModel(load_model("AutoModelForTokenClassification", name, revision))
        labels = [label for _, label in sorted(self._model.config.id2label.items())]
        super().__init__(tokenizer.backend_tokenizer, labels, min(tokenizer.model_max_length, 512), batch_size)

    def _logits(self, tokens: np.ndarray, mask: np.ndarray) -> np.ndarray:
        import torch

        output = self._model({"input_ids": torch.from_numpy(tokens), "attention_mask": torch.from_numpy(mask)})
        return output["logits"].numpy()


class OnnxTagger(TransformerTagger):
    """Reads one sentence at a time: int8 scales a whole batch together, so tags would depend on neighbours."""

    def __init__(self, name: str, revision: str, is_int8: bool) -> None:
        self._model = OnnxModel(name, revision, is_int8)
        super().__init__(self._model.tokenizer, self._model.labels, self._model.max_tokens, batch_size=1)

    def _logits(self, tokens: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return self._model.logits(tokens, mask)


def _words(sentence: str, pieces: dict[int, tuple[int, int, Entity]]) -> list[Entity]:
    """Each word has the label of its first piece, as in training.

    SentencePiece takes all that lies between two spaces for one word, so punctuation and unspaced letters end one too.
    """
    words: list[Entity] = []
    last = None
    for _, (_, word, piece) in sorted(pieces.items()):
        piece = piece._replace(start=piece.end - len(sentence[piece.start : piece.end].lstrip()))
        if word == last and not _STANDS_APART.search(sentence, piece.start - 1, piece.start + 1):
            words[-1] = words[-1]._replace(end=piece.end)
        elif piece.start < piece.end:
            words.append(piece)
            last = word
    return words


def join_words(words: Sequence[Entity], sentence: str = "") -> list[Entity]:
    """Joins words with B-, I- and O labels into entities."""

    def touch(one: Entity, other: Entity) -> bool:
        return one.end == other.start and not UNSPACED_LETTER.match(sentence, other.start)

    runs: list[list[Entity]] = []
    previous = None
    for word in words:
        if word.type != "O":
            # Models often start anew after a hyphen or an apostrophe, in the middle of a name.
            if previous and previous.type[2:] == word.type[2:] and (word.type[0] == "I" or touch(previous, word)):
                runs[-1].append(word)
            else:
                runs.append([word])
        previous = word
    return [Entity(run[0].start, run[-1].end, run[0].type[2:], fmean(w.score for w in run)) for run in runs]
