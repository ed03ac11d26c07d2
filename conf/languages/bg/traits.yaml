# Bulgarian.
inflects: words
optional_marks: \u0300\u0301
