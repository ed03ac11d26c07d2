"""The catalogue of relations, their wordings, and the entities that their patterns match."""
