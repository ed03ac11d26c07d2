# Written by `python -m training.bands`. The rates hold only for this model, ranker and threshold.
relation_model: 73b7680623024173
ranker: 25cea092af2cd1ce
threshold: 0.5
rates:
  source: shipped
  statements:
    cuts: [-1.521, -1.21, -0.679, -0.167, 2.311, 3.051]
    slope: 0.15
    doubt: 0.084
  strangers:
    cuts: [1.372, 1.868, 2.445, 2.451, 3.669, 3.924]
    slope: 0.221
    doubt: 0.08
  decoys:
    cuts: [1.372, 1.868, 2.445, 2.451, 3.669, 3.924]
    slope: 0.221
    doubt: 0.08
  lookalikes:
    cuts: [2.543, 3.039, 3.616, 3.622, 4.84, 5.095]
    slope: 0.0
    doubt: 0.08
  statement_bands: [0.0615, 0.1415, 0.1569, 0.2092, 0.1569, 0.0831, 0.0677, 0.1231]
  usual_share: null
