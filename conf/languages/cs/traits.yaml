# Czech. The lists are model-written.
inflects: names
finals: a o e ý á í
endings: a e ě i u y o ou em ovi ého ému ém ým é í ích
