"""Whether a passage states a fact."""
