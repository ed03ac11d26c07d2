# Weights of two logistic regressions, written by benchmarks/fit_verifier.py.
cues:
  bias: -0.75
  phrased: 1.53
  cued: 3.2
  phrased_for_another: -2.56
  object_is_a_term: 1.49
  common_name: -0.14
  distance: -0.75
cues_and_nli:
  bias: 0.12
  cues: 0.99
  nli: 0.22
