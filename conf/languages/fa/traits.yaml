# Persian.
inflects: words
letters:
  ي: ی
  ك: ک
optional_marks: \u0640\u064b-\u0654
