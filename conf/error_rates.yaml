# Written by `python -m training.bands`. The rates hold only for this model, ranker and threshold.
relation_model: 2b0e1accac0d1bc6
ranker: 25cea092af2cd1ce
threshold: 0.5
rates:
  source: shipped
  statements:
    cuts: [-2.669, -1.83, -0.937, -0.301, 0.374, 1.069]
    slope: 0.32
    doubt: 0.059
  strangers:
    cuts: [-0.761, 0.036, 0.816, 1.304, 1.749, 2.27]
    slope: 0.288
    doubt: 0.039
  decoys:
    cuts: [-0.881, -0.146, 0.657, 1.224, 1.792, 2.437]
    slope: 0.221
    doubt: 0.053
  lookalikes:
    cuts: [0.29, 1.025, 1.828, 2.395, 2.963, 3.608]
    slope: 0.0
    doubt: 0.053
  statement_bands: [0.0202, 0.0886, 0.1757, 0.1602, 0.1882, 0.1135, 0.0669, 0.1866]
  usual_share: null
