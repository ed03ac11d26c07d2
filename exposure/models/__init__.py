"""Taggers, verifiers and language model engines."""
