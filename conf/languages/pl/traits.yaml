# Polish. The lists are model-written.
inflects: names
finals: a o y
endings: a u e ie i y ę ą em iem owi ego emu m ym im ej ach
