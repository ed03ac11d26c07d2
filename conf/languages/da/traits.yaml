# Danish. The lists are model-written.
endings: s
resembles: no nb nn
