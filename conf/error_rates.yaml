# Written by `python -m training.bands`. The rates hold only for this model, ranker and threshold.
relation_model: b4ca5cb25181285c
ranker: b20f7ab65fa1081b
threshold: 0.5
rates:
  source: shipped
  statements:
    cuts: [-2.402, -1.491, -0.705, -0.096, 0.515, 1.327]
    slope: 0.364
    doubt: 0.072
  strangers:
    cuts: [-1.338, -0.158, 0.65, 1.233, 1.884, 2.656]
    slope: 0.211
    doubt: 0.03
  decoys:
    cuts: [-1.231, -0.112, 0.62, 1.084, 1.821, 2.581]
    slope: 0.426
    doubt: 0.079
  statement_bands: [0.0183, 0.0458, 0.1213, 0.1304, 0.1579, 0.1259, 0.0961, 0.3043]
  usual_share: null
