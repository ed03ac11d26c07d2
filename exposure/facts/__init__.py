"""The relation catalogue, and mining facts from sentences."""
