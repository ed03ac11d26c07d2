"""A shuffled training run, and a second one after facts were removed and multiplied. See docs/accuracy.md."""
