# Uzbek. No endings of its names are listed yet.
inflects: names
