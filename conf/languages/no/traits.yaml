# Norwegian. The lists are model-written.
endings: s
frequencies: nb
resembles: nb nn da
