"""The recipe of the answer model, which reads passages for questions, judges replies and finds their spans."""
