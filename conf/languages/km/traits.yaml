# Khmer.
pieces: 3
