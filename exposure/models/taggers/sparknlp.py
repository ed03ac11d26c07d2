"""A Hugging Face BERT or DistilBERT token classifier that runs in the JVM, on Spark NLP."""

import warnings
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock
from pyspark.sql import DataFrame

from exposure.errors import ExposureError
from exposure.facts.entities import Entity
from exposure.identity import fingerprint
from exposure.models.hub import cache_folder, load_model, load_tokenizer
from exposure.models.taggers.transformer import join_words

_ANNOTATORS = {"bert": "BertForTokenClassification", "distilbert": "DistilBertForTokenClassification"}


def require_installed() -> None:
    if not (find_spec("sparknlp") and find_spec("onnx")):
        raise ExposureError("tagger=sparknlp needs the sparknlp extra: pip install '.[sparknlp]'")


def annotate(sentences: DataFrame, name: str, revision: str, batch_size: int) -> DataFrame:
    """Adds a `tags` column to a frame with a `sentence` column. `entities_of` reads it."""
    from pyspark.ml import Pipeline
    from sparknlp import annotator, base

    folder = _export(name, revision)
    classifier = (
        getattr(annotator, (folder / "annotator").read_text())
        .loadSavedModel(str(folder), sentences.sparkSession)
        .setInputCols("document", "tokens")
        .setOutputCol("tags")
        .setCaseSensitive(True)
        .setMaxSentenceLength(512)
        .setBatchSize(batch_size)
    )
    stages = [
        base.DocumentAssembler().setInputCol("sentence").setOutputCol("document"),
        # Words as BERT's own tokenizer sees them, so that both taggers give the same spans.
        annotator.Tokenizer()
        .setInputCols("document")
        .setOutputCol("tokens")
        .setTargetPattern(r"[\p{L}\p{M}\p{N}]+|[^\p{L}\p{M}\p{N}\p{Z}\s]"),
        classifier,
    ]
    tagged = Pipeline(stages=stages).fit(sentences).transform(sentences)
    word = "struct(tag.begin, tag.end, tag.result AS label, double(tag.metadata[tag.result]) AS score)"
    return tagged.selectExpr(*sentences.columns, f"transform(tags, tag -> {word}) AS tags")


def entities_of(sentence: str, tags: Iterable[Mapping[str, Any]]) -> list[Entity]:
    """Spark NLP counts UTF-16 units and includes the end, so an emoji shifts all that follows it."""
    position = [index for index, character in enumerate(sentence) for _ in range(1 + (character > "\uffff"))]
    return join_words(
        [Entity(position[tag["begin"]], position[tag["end"]] + 1, tag["label"], tag["score"]) for tag in tags]
    )


def _export(name: str, revision: str) -> Path:
    """The model as Spark NLP imports it, made once. Spark NLP's own hub is not needed."""
    folder = cache_folder("sparknlp") / fingerprint(name, revision)
    (folder / "assets").mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "annotator").exists():
            _write_model(name, revision, folder)
    return folder


def _write_model(name: str, revision: str, folder: Path) -> None:
    import torch

    tokenizer = load_tokenizer(name, revision)
    model = load_model("AutoModelForTokenClassification", name, revision, attn_implementation="eager")
    kind = model.config.model_type
    if kind not in _ANNOTATORS:
        raise ExposureError(f"tagger=sparknlp takes BERT and DistilBERT models, and {name} is {kind}")
    example = tokenizer(["Two sentences of unequal length.", "Like this."], padding=True, return_tensors="pt")
    inputs = ["input_ids", "attention_mask", *(["token_type_ids"] if kind == "bert" else [])]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model,
            (),
            folder / "model.onnx",
            kwargs={each: example[each] for each in inputs},
            input_names=inputs,
            output_names=["logits"],
            dynamic_axes={each: {0: "batch", 1: "tokens"} for each in (*inputs, "logits")},
            # Within what Spark NLP's ONNX Runtime 1.19 reads.
            dynamo=False,
            opset_version=17,
        )
    for file, numbered in (
        ("vocab.txt", {number: token for token, number in tokenizer.get_vocab().items()}),
        ("labels.txt", model.config.id2label),
    ):
        lines = "\n".join(numbered[number] for number in sorted(numbered))
        (folder / "assets" / file).write_text(lines, encoding="utf-8")
    (folder / "annotator").write_text(_ANNOTATORS[kind])
