"""Relation extractors, and the miner that joins their votes."""
