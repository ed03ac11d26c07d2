# Written by `python -m training.bands`. The rates hold only for this model, ranker and threshold.
relation_model: 73b7680623024173
ranker: 25cea092af2cd1ce
threshold: 0.5
language: en
rates:
  source: shipped
  statements:
    cuts: [-1.438, -1.082, -0.569, -0.062, 2.057, 2.455]
    slope: 0.139
    doubt: 0.069
  strangers:
    cuts: [1.116, 1.544, 2.001, 2.426, 3.27, 3.451]
    slope: 0.209
    doubt: 0.056
  decoys:
    cuts: [1.116, 1.544, 2.001, 2.426, 3.27, 3.451]
    slope: 0.209
    doubt: 0.056
  lookalikes:
    cuts: [2.224, 2.652, 3.109, 3.534, 4.378, 4.559]
    slope: 0.0
    doubt: 0.056
  statement_bands: [0.0593, 0.1547, 0.1695, 0.2055, 0.1547, 0.0869, 0.0572, 0.1123]
  usual_share: null
