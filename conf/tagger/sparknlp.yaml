engine: sparknlp
name: dslim/distilbert-NER
batch_size: 16
