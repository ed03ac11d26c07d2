# Dutch. The lists are model-written.
endings: s
