"""Scoring the real stages against labels."""
