# Slovak. The lists are model-written.
inflects: names
finals: a o ý á
endings: a e i u y ou om ovi ého ému ým ej ú
