"""A cross-encoder that asks whether a sentence entails a fact."""

from collections.abc import Sequence
from functools import lru_cache

from exposure.errors import ExposureError
from exposure.models.hardware import SmallModel
from exposure.models.hub import load_model, load_tokenizer

_BATCH_SIZE = 16


class NliModel:
    def __init__(self, name: str, revision: str) -> None:
        self._tokenizer = load_tokenizer(name, revision)
        self._model = SmallModel(load_model("AutoModelForSequenceClassification", name, revision))
        labels = {label.lower(): number for number, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise ExposureError(f"the NLI model {name} has no label 'entailment', only {', '.join(labels)}")
        self._entailment = labels["entailment"]

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each premise and hypothesis, the probability that the one entails the other."""
        order = sorted(dict.fromkeys(pairs), key=lambda pair: len(pair[0]))
        scores: dict[tuple[str, str], float] = {}
        for first in range(0, len(order), _BATCH_SIZE):
            batch = order[first : first + _BATCH_SIZE]
            premises, hypotheses = map(list, zip(*batch, strict=True))
            encoded = self._tokenizer(
                premises, hypotheses, padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            found = self._model(encoded)["logits"].softmax(-1)[:, self._entailment].tolist()
            scores.update(zip(batch, found, strict=True))
        return [scores[pair] for pair in pairs]


@lru_cache(maxsize=1)
def load_nli(name: str, revision: str) -> NliModel:
    """Spark reuses its Python workers, so each loads the model once."""
    return NliModel(name, revision)
