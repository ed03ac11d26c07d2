"""Defaults, the relation catalogue and prompts, as data."""
