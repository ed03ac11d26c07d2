# Written by `python -m training.answers --ship`. The rates hold only for this model and threshold.
reader_model: 10aef6bacfb9e3ee
threshold: 0.5
language: en
rates:
  source: shipped
  statements:
    cuts: [-1.885, -1.366, -1.006, -0.77, -0.543, -0.283]
    slope: 0.028
    doubt: 0.065
  strangers:
    cuts: [1.068, 1.662, 2.024, 2.277, 2.41, 2.877]
    slope: 0.114
    doubt: 0.04
  decoys:
    cuts: [1.068, 1.662, 2.024, 2.277, 2.41, 2.877]
    slope: 0.114
    doubt: 0.04
  lookalikes:
    cuts: [1.672, 2.266, 2.628, 2.881, 3.014, 3.481]
    slope: 0.0
    doubt: 0.04
  statement_bands: [0.0667, 0.1333, 0.2, 0.2667, 0.3333]
  usual_share: null
  missed: 0.35
