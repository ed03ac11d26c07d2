engine: transformers
# A token classifier with B-/I- labels. Spark NLP needs a cased BERT or DistilBERT. It is converted to ONNX on first
# use, or by `exposure import-tagger`.
name: dslim/distilbert-NER
# The sentences that `torch` or Spark NLP tags at once.
batch_size: 16
# `int8` and `onnx` run on ONNX Runtime. Only `torch` uses a GPU.
runtime: int8
