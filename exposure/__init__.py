"""Count how often a corpus states each fact, then measure what a language model recalls."""
