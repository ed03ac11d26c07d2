"""The keys that `exposure demo` gives to `exposure run`. The user's own keys overrule them."""

from exposure.demo.capitals import capital_documents
from exposure.demo.sample import documents, write_corpus

_ON_A_CPU = ["model=transformers", "verify.verifiers=[relation]", "score.judge=trained"]
_FOR_SPEED = ["tagger=fast", "items.sample=120"]


def demo_keys() -> list[str]:
    corpus = write_corpus([*documents(), *capital_documents()])
    return ["store=demo-study", f"corpus.path={corpus}", "corpus.role=proxy", *_ON_A_CPU, *_FOR_SPEED]
