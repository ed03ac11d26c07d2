"""Measures how the answer model scores labelled candidates that it was not trained on, and writes that into conf/."""

from pathlib import Path

import numpy as np
import yaml

from exposure.models.relation.answer_model import AnswerModel
from exposure.stages.verify.correction import QUESTION_RATES_FILE
from exposure.store.bands import BAND_OF_THE_BEST
from training.answers.benchmarks import Benchmarks
from training.answers.labels import places
from training.bands.rates import THRESHOLD, Scored, rates_of
from training.sources import Sources

_FILE = Path(__file__).parents[2] / "conf" / QUESTION_RATES_FILE
_HEADING = "# Written by `python -m training.answers --ship`. The rates hold only for this model and threshold.\n"
# The number of a question's best passages is fixed, so no share measured on a small corpus would hold for a large one.
# Each band is taken to hold more of the statements than the one below.
_STATEMENT_BANDS = [round((band + 1) / 15, 4) for band in range(BAND_OF_THE_BEST + 1)]
# `python -m training.answers.search_loss` measures this.
_MISSED = 0.35


def write(model: AnswerModel, sources: Sources, benchmarks: Benchmarks) -> None:
    found = [each for each in places(sources, benchmarks, "dev") if each.band is not None]
    scores = np.array([each.score for each in model.read([each.query for each in found])])
    bands, answers = np.array([each.band for each in found]), np.array([each.answers for each in found])
    passages = {name: Scored(bands[own], scores[own]) for name, own in (("statements", answers), ("decoys", ~answers))}
    rates = rates_of(passages, _STATEMENT_BANDS).model_copy(update={"missed": _MISSED})
    measured = {"reader_model": model.folder.revision, "threshold": THRESHOLD, "language": "en"}
    measured |= {"rates": rates.model_dump(mode="json")}
    _FILE.write_text(_HEADING + yaml.safe_dump(measured, default_flow_style=None, sort_keys=False), encoding="utf-8")
