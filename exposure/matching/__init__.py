"""Finding the names of facts in text."""
