# Russian. The lists are model-written.
inflects: names
finals: а я ь й о ий ый ой ая
endings: а я у ю е и ы ом ем ой ей ью ым им ого ому ую ах
letters:
  ё: е
  Ё: Е
optional_marks: \u0301
