engine: transformers
name: dslim/distilbert-NER
batch_size: 16
runtime: int8
