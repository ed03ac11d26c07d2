# Indonesian.
inflects: words
resembles: ms
