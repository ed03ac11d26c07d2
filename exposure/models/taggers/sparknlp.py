"""A Hugging Face BERT or DistilBERT token classifier that runs in the JVM, on Spark NLP."""

import json
from collections.abc import Iterable
from importlib.util import find_spec
from typing import TypedDict

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.errors import ExposureError
from exposure.facts.types import Entity
from exposure.models.taggers import onnx_export
from exposure.models.taggers.transformer import TransformerTagger, join_words
from exposure.settings import TaggerSettings

_ANNOTATORS = {"bert": "BertForTokenClassification", "distilbert": "DistilBertForTokenClassification"}
# Spark NLP cuts a text at 512 tokens and says nothing, so it gets pieces that cannot have so many.
_PIECE = r"(?s).{1,500}$|.{200,499}[,;]\s|.{1,499}\s|.{1,500}"


class WordTag(TypedDict):
    """An element of the column `tags`. Offsets are in UTF-16 units, end included."""

    begin: int
    end: int
    label: str
    score: float


class SparkNlpTagger(TransformerTagger):
    """`extract` calls `annotate`. A command that starts no JVM runs the same export in Python."""

    @classmethod
    def revision(cls, settings: TaggerSettings) -> str:
        require_installed()
        return super().revision(settings)


def require_installed() -> None:
    if not find_spec("sparknlp"):
        raise ExposureError("tagger=sparknlp needs the sparknlp extra: pip install '.[sparknlp]'")


def annotate(sentences: DataFrame, name: str, revision: str, batch_size: int) -> DataFrame:
    """Adds a `tags` column to a frame with a `sentence` column. `entities_of` reads it."""
    from pyspark.ml import Pipeline
    from sparknlp import annotator, base

    folder = onnx_export.OnnxModel(name, revision, is_int8=False).folder
    kind = json.loads((folder / onnx_export.DESCRIPTION).read_text())["kind"]
    if kind not in _ANNOTATORS:
        raise ExposureError(f"tagger=sparknlp takes BERT and DistilBERT models, and {name} is {kind}")
    classifier = (
        getattr(annotator, _ANNOTATORS[kind])
        .loadSavedModel(str(folder), sentences.sparkSession)
        .setInputCols("document", "tokens")
        .setOutputCol("tags")
        .setCaseSensitive(True)
        .setMaxSentenceLength(512)
        .setBatchSize(batch_size)
    )
    stages = [
        base.DocumentAssembler().setInputCol("piece").setOutputCol("document"),
        # Words as BERT's own tokenizer sees them, so that both taggers give the same spans.
        annotator.Tokenizer()
        .setInputCols("document")
        .setOutputCol("tokens")
        .setTargetPattern(r"[\p{L}\p{M}\p{N}]+|[^\p{L}\p{M}\p{N}\p{Z}\s]"),
        classifier,
    ]
    pieces = (
        sentences.withColumn("pieces", F.regexp_extract_all("sentence", F.lit(_PIECE), 0))
        .select("*", F.posexplode("pieces").alias("number", "piece"))
        .withColumn("before", F.array_join(F.slice("pieces", 1, F.col("number")), ""))
        .withColumn("shift", (F.octet_length(F.encode("before", "UTF-16BE")) / 2).cast("int"))
    )
    tagged = Pipeline(stages=stages).fit(pieces).transform(pieces)
    word = (
        "struct(tag.begin + shift AS begin, tag.end + shift AS end, tag.result AS label, "
        "double(tag.metadata[tag.result]) AS score)"
    )
    return (
        tagged.selectExpr(*sentences.columns, f"transform(tags, tag -> {word}) AS tags")
        .groupBy(*sentences.columns)
        .agg(F.array_sort(F.flatten(F.collect_list("tags"))).alias("tags"))
    )


def entities_of(sentence: str, tags: Iterable[WordTag]) -> list[Entity]:
    """Converts Spark NLP's offsets to code points. Without that, an emoji would shift every name after it."""
    position = [index for index, character in enumerate(sentence) for _ in range(1 + (character > "\uffff"))]
    words = [Entity(position[tag["begin"]], position[tag["end"]] + 1, tag["label"], tag["score"]) for tag in tags]
    return join_words(words)
