"""The recipe of the shipped verifier, which sees the names."""
