"""A Hugging Face token classifier that runs in the Python worker."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, Protocol

from exposure.facts.entities import Entity
from exposure.models.hub import load_model, load_tokenizer


class Tagger(Protocol):
    def tag(self, sentences: Sequence[str]) -> list[list[Entity]]: ...


class TransformerTagger:
    def __init__(self, name: str, revision: str, batch_size: int) -> None:
        self._tokenizer = load_tokenizer(name, revision)
        self._model = load_model("AutoModelForTokenClassification", name, revision)
        self._batch_size = batch_size

    def tag(self, sentences: Sequence[str]) -> list[list[Entity]]:
        import torch

        entities: list[list[Entity]] = [[] for _ in sentences]
        by_length = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        for first in range(0, len(by_length), self._batch_size):
            batch = by_length[first : first + self._batch_size]
            # What does not fit the model becomes a further row, so nothing is cut.
            encoded = self._tokenizer(
                [sentences[index] for index in batch],
                padding=True,
                truncation=True,
                max_length=min(self._tokenizer.model_max_length, 512),
                return_overflowing_tokens=True,
                return_tensors="pt",
            )
            owners = encoded.pop("overflow_to_sample_mapping").tolist()
            with torch.inference_mode():
                scores, labels = self._model(**encoded).logits.softmax(-1).max(-1)
            for row, owner in enumerate(owners):
                entities[batch[owner]] += join_words(self._words(encoded[row], labels[row], scores[row]))
        return entities

    def _words(self, encoding: Any, labels: Any, scores: Any) -> list[Entity]:
        """Each word has the label of its first piece, as in training."""
        words: dict[int, Entity] = {}
        pieces = zip(encoding.word_ids, encoding.offsets, labels.tolist(), scores.tolist(), strict=True)
        for word, (start, end), label, score in pieces:
            if word is not None:
                first = words.get(word, Entity(start, end, self._model.config.id2label[label], score))
                words[word] = first._replace(end=end)
        return list(words.values())


def join_words(words: Sequence[Entity]) -> list[Entity]:
    """Joins words with B-, I- and O labels into entities."""
    runs: list[list[Entity]] = []
    previous = None
    for word in words:
        if word.type != "O":
            # Models often start anew after a hyphen or an apostrophe, in the middle of a name.
            if (
                previous
                and previous.type[2:] == word.type[2:]
                and (word.type[0] == "I" or previous.end == word.start)
            ):
                runs[-1].append(word)
            else:
                runs.append([word])
        previous = word
    return [Entity(run[0].start, run[-1].end, run[0].type[2:], fmean(w.score for w in run)) for run in runs]


@lru_cache(maxsize=1)
def load_tagger(name: str, revision: str, batch_size: int) -> Tagger:
    """Spark reuses its Python workers, so each loads the model once."""
    return TransformerTagger(name, revision, batch_size)
