# Burmese.
pieces: 2.5
