"""The commands that work on whole documents of the corpus: `export documents` and `rewrite`."""
