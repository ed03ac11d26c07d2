# Weights of two logistic regressions, written by benchmarks/fit_verifier.py.
cues:
  bias: -0.59
  phrased: 1.82
  cued: 2.79
  phrased_for_another: -2.05
  object_is_a_term: 1.21
  common_name: -0.17
  distance: -0.72
cues_and_nli:
  bias: 0.23
  cues: 1.02
  nli: 0.17
  stray_cue: -2.37
