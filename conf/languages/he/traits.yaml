# Hebrew. The lists are model-written.
inflects: words
prefixes: ו ב ל מ ש כ ה וב ול ומ שב של
optional_marks: \u0591-\u05bd\u05bf\u05c1\u05c2\u05c7
