# Ukrainian. The lists are model-written.
inflects: names
finals: а я ь й о ий
endings: а я у ю е і ї и ом ем ою ею єю им ові еві ого ому ій
optional_marks: \u0301
