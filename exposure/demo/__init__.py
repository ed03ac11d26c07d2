"""The small corpus and the settings of `exposure demo`."""
