# Written by `python -m training.bands`. The rates hold only for this model, ranker and threshold.
relation_model: b4ca5cb25181285c
ranker: 25cea092af2cd1ce
threshold: 0.5
rates:
  source: shipped
  statements:
    cuts: [-3.156, -1.495, -0.509, 0.124, 0.756, 1.636]
    slope: 0.275
    doubt: 0.059
  strangers:
    cuts: [-1.616, -0.205, 0.756, 1.341, 1.935, 2.539]
    slope: 0.198
    doubt: 0.039
  decoys:
    cuts: [-1.139, -0.087, 0.742, 1.358, 1.954, 2.874]
    slope: 0.293
    doubt: 0.053
  statement_bands: [0.0202, 0.0886, 0.1757, 0.1602, 0.1882, 0.1135, 0.0669, 0.1866]
  usual_share: null
