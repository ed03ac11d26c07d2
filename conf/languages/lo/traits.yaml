# Lao.
pieces: 3
