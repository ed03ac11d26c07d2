"""Whether a passage answers a question in any language: a search model rates the words around the answer."""

from collections.abc import Sequence
from functools import lru_cache

from scipy.special import expit

from exposure.matching.passages import window
from exposure.models.devices import SmallModel
from exposure.models.hub import load_model, load_tokenizer
from exposure.models.verifiers.claim import Verdict
from exposure.models.verifiers.reader import Answered

_BATCH_SIZE, _MOST_TOKENS = 8, 256
# The model rates the words around the answer, and its log-odds are shifted. Both were chosen on half of XQuAD.
_WORDS_READ, _SHIFT = 90, 2.0


class RerankerVerifier:
    def __init__(self, name: str, revision: str) -> None:
        self._tokenizer = load_tokenizer(name, revision)
        self._model = SmallModel(load_model("AutoModelForSequenceClassification", name, revision))

    def check(self, claims: Sequence[Answered]) -> list[Verdict]:
        verdicts = [Verdict(None, "yes_or_no")] * len(claims)
        readable = [index for index, claim in enumerate(claims) if not claim.is_yes_or_no]
        for first in range(0, len(readable), _BATCH_SIZE):
            batch = [claims[index] for index in readable[first : first + _BATCH_SIZE]]
            texts = [each.passage[slice(*window(each.passage, each.start, each.end, _WORDS_READ))] for each in batch]
            encoded = self._tokenizer(
                [each.question for each in batch],
                texts,
                padding=True,
                truncation=True,
                max_length=_MOST_TOKENS,
                return_tensors="pt",
            )
            for index, odds in zip(readable[first:], self._model(encoded)["logits"][:, 0].tolist(), strict=False):
                verdicts[index] = Verdict(round(float(expit(odds + _SHIFT)), 4))
        return verdicts


@lru_cache(maxsize=1)
def load_reranker(name: str, revision: str) -> RerankerVerifier:
    return RerankerVerifier(name, revision)
