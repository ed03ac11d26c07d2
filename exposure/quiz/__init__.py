"""Writes questions and prompts, and scores the answers to them."""
