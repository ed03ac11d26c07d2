"""The whole controlled study, too small for the model to learn more than the form of an answer."""

import json

import pytest
from helpers import QUICK_JVM

from controlled_study.__main__ import main
from controlled_study.files import read_truth
from exposure.store.tables import Store

pytestmark = pytest.mark.slow


def test_a_miniature_study(tmp_path):
    options = ["--folder", str(tmp_path), "--objects", "2", "--lessons", "2", "--open"]
    main([*options, "tagger=fast", "report.min_n=100000", QUICK_JVM])
    figures = json.loads((tmp_path / "results.json").read_text())
    facts, documents = read_truth(tmp_path)
    found = Store(str(tmp_path / "study")).read("support").to_pandas().set_index("item_id")["lexical_so"]
    assert found.to_dict() == {each: (documents["item_id"] == each).sum() for each in facts["item_id"]}

    part = figures["wordings"]["all"]
    assert part["counts"]["support"]["spearman"] > max(0.9, part["counts"]["lexical_so"]["spearman"])
    assert figures["mined_precision"]["value"] > 0.6 and part["mined_recall"]["value"] > 0.5
    assert part["interval_holds_with_true_verdicts"]["value"] > 0.9
    for recall in figures["checkpoints"].values():
        # A checkpoint that was given the support of other shards would be off by ten documents or more.
        assert recall["unasked"] == 0 and abs(recall["support"]["bias"]) < 7
    assert figures["checkpoints"]["6"]["by_true"]["128"]["value"] > 0.25
    with pytest.raises(SystemExit, match="choose another --folder"):
        main([*options, "--seed", "1"])
