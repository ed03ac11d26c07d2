# Norwegian Nynorsk. The lists are model-written.
endings: s
frequencies: nb
listed_as: 'no'
resembles: no nb da
