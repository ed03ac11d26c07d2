"""The experiment on a training run, too small for the model to learn much."""

import json

import pandas as pd
import pytest
from helpers import QUICK_JVM

from controlled_study.experiment.design import read_arms, read_order, write_design
from controlled_study.experiment.measures import true_exposure
from controlled_study.files import write_world
from controlled_study.world import invent


def test_each_changed_fact_has_a_control_and_one_shard_comes_twice(tmp_path):
    write_world(invent(0, 3, 0, False), tmp_path)
    write_design(tmp_path, 0)
    order, arms = read_order(tmp_path), read_arms(tmp_path)
    assert len(set(order)) == 6 == len(order) - 1 and order[0] == order[3] and order[:3] != sorted(order)[:3]
    assert arms.groupby(["arm", "object"])["is_changed"].agg(sorted).tolist() == [[False, True]] * 36
    plan = pd.read_csv(tmp_path / "plan.csv").set_index("item_id")["copies"]
    assert plan.to_dict() == arms[arms["is_changed"]]["arm"].map({"removed": 0, "multiplied": 8}).to_dict()


def test_the_truth_counts_repeats_and_copies(tmp_path):
    for shard, ids in {"a": ["x", "x", "filler"], "b": ["y"], "c": ["z"]}.items():
        pd.DataFrame({"id": ids}).to_parquet(tmp_path / f"{shard}.parquet")
    truth = true_exposure(tmp_path, "aba", pd.Series({"x": "one", "y": "two", "z": "three"}))
    assert truth.T.to_dict("list") == {"one": [4, 1, 3], "two": [1, 2, 2]}


@pytest.mark.slow
def test_a_miniature_experiment(tmp_path):
    from controlled_study.experiment.__main__ import main  # It imports torch, which the unit tests must not wait for.

    options = ["--folder", str(tmp_path), "--objects", "1", "--lessons", "1", "--open"]
    main([*options, "report.min_n=100000", QUICK_JVM])
    figures = json.loads((tmp_path / "results.json").read_text())
    for each in figures["checkpoints"].values():
        assert each["seen"]["all"]["spearman"] > 0.85 and each["last_seen_is_right"]["value"] > 0.6
    first = figures["checkpoints"]["2"]
    assert first["seen"]["all"]["mean_absolute_error"] < first["support_with_no_order"]["mean_absolute_error"] / 3

    removed, multiplied = figures["removed"], figures["arms"]["multiplied"]
    assert removed["true_before"] >= 48 and removed["true_after"] == removed["co_mentions_found"] == 0
    assert 6 < multiplied["changed"]["true_after"] / multiplied["changed"]["true_before"] < 10
    assert all(arm["untouched"]["true_after"] == arm["untouched"]["true_before"] for arm in figures["arms"].values())
    with pytest.raises(SystemExit, match="choose another --folder"):
        main([*options, "--seed", "1"])
