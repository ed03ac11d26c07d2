# Japanese.
length: 0.45
pieces: 1.9
scripts: Han Hiragana Katakana
