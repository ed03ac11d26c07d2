"""Strata, estimates and intervals."""
