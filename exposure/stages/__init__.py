"""The stages of the pipeline. Each has a function `run(study)`, and reads the tables of the earlier stages."""

from typing import NamedTuple


class Stage(NamedTuple):
    work: str
    tables: tuple[str, ...]
    """What the stage writes for users to read. The stages also keep working tables; see docs/reference.md."""


PIPELINE = {
    "extract": Stage("mine facts from the corpus", ("mentions", "facts")),
    "count": Stage("find each fact's names, or question's answer", ("items", "counts", "candidates")),
    "verify": Stage("decide which passages state the fact", ("evidence", "support")),
    "ask": Stage("write questions, with or without passages", ("questions",)),
    "answer": Stage("put the questions to a model", ("answers",)),
    "score": Stage("mark the answers", ("scores",)),
    "report": Stage("accuracy by exposure", ("report/index.html",)),
}
