"""A cross-encoder that asks whether the passage entails the fact."""

from collections.abc import Sequence
from functools import lru_cache

from exposure.errors import ExposureError
from exposure.models.hub import load_model, load_tokenizer
from exposure.models.verifiers.claim import Claim, Verdict

_BATCH_SIZE = 16
_MAX_SENTENCES = 3


def premise(claim: Claim) -> str:
    """Small models lose their way in long text, so they read only the sentences around the names."""
    sentences = claim.sentences
    return claim.with_names(
        " ".join(sentences if len(sentences) <= _MAX_SENTENCES else [sentences[0], sentences[-1]])
    )


class NliVerifier:
    def __init__(self, name: str, revision: str) -> None:
        self._tokenizer = load_tokenizer(name, revision)
        self._model = load_model("AutoModelForSequenceClassification", name, revision)
        labels = {label.lower(): number for number, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise ExposureError(
                f"verify.nli_model {name} has no label 'entailment', only {', '.join(labels)}"
            )
        self._entailment = labels["entailment"]

    def judge(self, claims: Sequence[Claim]) -> list[Verdict]:
        import torch

        pairs = [
            (premise(claim), claim.statement(number), index)
            for index, claim in enumerate(claims)
            for number in range(len(claim.relation.hypotheses))
        ]
        pairs.sort(key=lambda pair: len(pair[0]))
        best = [0.0] * len(claims)
        for first in range(0, len(pairs), _BATCH_SIZE):
            premises, hypotheses, owners = map(list, zip(*pairs[first : first + _BATCH_SIZE], strict=True))
            encoded = self._tokenizer(
                premises, hypotheses, padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            with torch.inference_mode():
                scores = self._model(**encoded).logits.softmax(-1)[:, self._entailment].tolist()
            for owner, score in zip(owners, scores, strict=True):
                best[owner] = max(best[owner], score)
        return [Verdict(score) for score in best]


@lru_cache(maxsize=1)
def load_nli(name: str, revision: str) -> NliVerifier:
    """Spark reuses its Python workers, so each loads the model once."""
    return NliVerifier(name, revision)
