"""Shards in: listing, splitting and reading them."""
