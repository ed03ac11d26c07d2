# Arabic. The lists are model-written.
inflects: words
prefixes: و ف ب ل ك وب ول
article: ال
letters:
  أ: ا
  إ: ا
  آ: ا
  ى: ي
optional_marks: \u0640\u064b-\u0652\u0670
