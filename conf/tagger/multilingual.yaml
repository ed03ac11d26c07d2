engine: multilingual
name: shipped multilingual tagger
batch_size: 16
runtime: int8
