"""A study's Delta tables, their schemas, and the lock that keeps a second run out."""
