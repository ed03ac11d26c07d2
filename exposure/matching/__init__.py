"""Finds the names of facts and the answers to questions in text."""
