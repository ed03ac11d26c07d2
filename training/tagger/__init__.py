"""The recipe of the multilingual tagger. Its model card says how to run it."""
