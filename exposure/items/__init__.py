"""The things under study, and the files that they come in."""
