# Bosnian. The lists are model-written.
inflects: names
finals: a o e
endings: a e i u o om em
frequencies: sh
resembles: hr sr sh
