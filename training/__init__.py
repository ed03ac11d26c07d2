"""The data recipe of the relation model that comes with Exposure. docs/relation-model.md describes it."""
