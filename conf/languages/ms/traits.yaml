# Malay.
inflects: words
resembles: id
