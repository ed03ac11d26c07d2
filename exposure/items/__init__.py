"""Items, which are the facts and questions under study, and the readers of the files that users give."""
