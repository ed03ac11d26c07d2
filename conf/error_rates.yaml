# Written by `python -m training.bands`. The rates hold only for this model, ranker and threshold.
relation_model: 430692aec7b2446a
ranker: 25cea092af2cd1ce
threshold: 0.5
rates:
  source: shipped
  statements:
    cuts: [-1.811, -1.295, -0.882, -0.445, 0.291, 3.073]
    slope: 0.184
    doubt: 0.084
  strangers:
    cuts: [0.893, 1.467, 2.1, 2.462, 3.672, 3.838]
    slope: 0.13
    doubt: 0.08
  decoys:
    cuts: [0.893, 1.467, 2.1, 2.462, 3.672, 3.838]
    slope: 0.13
    doubt: 0.08
  lookalikes:
    cuts: [1.582, 2.156, 2.789, 3.151, 4.361, 4.527]
    slope: 0.0
    doubt: 0.08
  statement_bands: [0.0615, 0.1415, 0.1569, 0.2092, 0.1569, 0.0831, 0.0677, 0.1231]
  usual_share: null
