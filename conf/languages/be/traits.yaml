# Belarusian. The lists are model-written.
inflects: names
finals: а я ь й
endings: а я у ю е і ы ам ем ай яй
optional_marks: \u0301
