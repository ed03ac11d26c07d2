from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd

from exposure.stages.report import file_names
from exposure.stages.report.resampling import Sample
from exposure.stages.report.sections import Section, model_key, parts_of
from exposure.stages.report.sections.comparisons import Comparisons
from exposure.stages.report.sections.provenance import Provenance
from exposure.store.records import AnswerRecord, ItemsRecord


def test_no_two_parts_share_a_name():
    keys = [(kind, part.name) for kind in ("summary_key", "model_key") for part in parts_of(kind)]
    counts = Counter([*file_names(), *keys])
    assert set(counts.values()) == {1}
    assert {"tables/strata.tex", "figures/recency.pdf", "tables/add_data.csv"} <= counts.keys()


def test_a_figure_is_computed_once_for_each_model_of_a_report():
    class Counted(Section):
        @model_key("counted")
        def figures(self, model):
            self.context.append(model)
            return model.upper()

    first, second = Counted(calls := [], {}), Counted(calls, {})
    assert [first.figures("a"), first.figures("b"), first.figures("a"), second.figures("a")] == list("ABAA")
    assert calls == list("aba")


def test_comparisons_with_a_broken_model_are_left_out():
    section = Comparisons(None, {})
    section.figures = lambda: [{"before": one, "after": other, "strata": [{}]} for one, other in ("ab", "bc", "cd")]
    assert list(section.rows([SimpleNamespace(name=name) for name in "acd"])) == [{"before": "c", "after": "d"}]


def test_a_part_of_a_sample_keeps_its_own_answers():
    answers = pd.DataFrame({"subject": list("abcde"), "run": [1, 0, 1, 0, 1], "right": [1, np.nan, 0, 1, 1]})
    by_run = Sample.of(answers.set_axis([9, 7, 5, 3, 1]), 2, answers["right"].notna()).by("run")
    assert {run: list(sample.column("subject")) for run, sample in by_run.items()} == {0: ["d"], 1: ["a", "c", "e"]}
    assert (by_run[0].rate("right")["value"], by_run[1].rate("right")["value"]) == (None, 2 / 3)


def test_stages_are_listed_in_their_own_order_and_not_in_the_stores():
    records = {"answer": AnswerRecord(dropped={"a": 1}), "items": ItemsRecord(source="file", items=1, dropped={"b": 2})}
    context = SimpleNamespace(records=records, chosen=None, has_support=False)
    assert list(Provenance(context, {}).dropped()) == ["items", "answer"]
