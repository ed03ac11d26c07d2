"""Fits the band ranker, and measures the error rates that ship with the relation model."""
