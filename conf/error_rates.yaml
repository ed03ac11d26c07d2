# Written by `python -m training.bands`. The rates hold only for this model, ranker and threshold.
relation_model: b4ca5cb25181285c
ranker: 25cea092af2cd1ce
threshold: 0.5
rates:
  source: shipped
  statements:
    cuts: [-3.263, -1.562, -0.567, 0.064, 0.689, 1.557]
    slope: 0.292
    doubt: 0.059
  strangers:
    cuts: [-1.694, -0.273, 0.687, 1.267, 1.854, 2.447]
    slope: 0.179
    doubt: 0.039
  decoys:
    cuts: [-1.053, -0.011, 0.806, 1.413, 1.992, 2.868]
    slope: 0.209
    doubt: 0.053
  lookalikes:
    cuts: [0.055, 1.097, 1.914, 2.521, 3.1, 3.976]
    slope: 0.0
    doubt: 0.053
  statement_bands: [0.0202, 0.0886, 0.1757, 0.1602, 0.1882, 0.1135, 0.0669, 0.1866]
  usual_share: null
