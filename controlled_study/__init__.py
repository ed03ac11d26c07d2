"""Exposure against a corpus whose true counts are known, and a model trained on it. See docs/accuracy.md."""
