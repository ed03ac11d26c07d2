"""The recipes of the models that come with Exposure. The card of each model says how to run its recipe."""
