"""Spark: the session, its jars and logs, and the ways in which work is spread over it."""
