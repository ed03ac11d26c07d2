"""What the stages share: the current items, identities, resumption, and the exposure of each model."""
