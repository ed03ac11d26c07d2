# Turkish.
inflects: words
has_dotless_i: true
