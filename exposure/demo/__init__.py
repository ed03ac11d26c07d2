"""A small corpus that was written for the demo."""
