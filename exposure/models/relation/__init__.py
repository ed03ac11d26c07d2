"""The relation model, which says whether a passage states that a subject has a relation to an object."""
