# Norwegian Bokmål. The lists are model-written.
endings: s
listed_as: 'no'
resembles: no nn da
