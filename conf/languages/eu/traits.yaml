# Basque. The lists are model-written.
inflects: names
endings: k ek ren en ko go n an ra tik ri rekin
