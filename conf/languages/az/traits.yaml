# Azerbaijani. No endings of its names are listed yet.
inflects: names
has_dotless_i: true
