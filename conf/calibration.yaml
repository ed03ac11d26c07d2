# Weights of two logistic regressions, written by benchmarks/fit_verifier.py.
cues:
  bias: -0.6
  phrased: 1.52
  cued: 3.08
  phrased_for_another: -2.54
  object_is_a_term: 1.5
  common_name: -0.15
  distance: -0.84
cues_and_nli:
  bias: 0.13
  cues: 0.97
  nli: 0.21
