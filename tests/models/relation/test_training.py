import random

import pytest

from exposure.errors import ExposureError
from exposure.models.relation.finetuning import Figures, Labelled, _split, fine_tune, fit_calibration
from exposure.models.relation.folder import ADAPTER, Calibration, ModelFolder
from exposure.models.relation.query import Example, Query


def labelled(subject, stated):
    passage = f"Ada {'glorps' if stated else 'frindles'} Leeds."
    return Labelled(
        subject, Query(passage, (0, 3), (len(passage) - 6, len(passage) - 1), ("{subject} q {object}",)), stated
    )


def test_figures_of_a_worked_example():
    figures = Figures.of([0.95, 0.95, 0.65, 0.25, 1.0], [True, False, True, True, True])
    assert figures[:5] == pytest.approx((5, 0.75, 0.75, 0.75, 0.6))
    assert figures.ece == pytest.approx((0.9 + 0.35 + 0.75) / 5)


def test_calibration_recovers_known_odds():
    chance = random.Random(0)
    log_odds = [chance.uniform(-6, 6) for _ in range(5000)]
    stated = [chance.random() < 1 / (1 + 2.71828 ** -(0.5 * each + 1)) for each in log_odds]
    found = fit_calibration(log_odds, stated)
    assert (found.slope, found.intercept) == pytest.approx((0.5, 1), abs=0.1)
    assert fit_calibration(log_odds, [not each for each in stated]) == Calibration()


def test_a_split_loses_no_row_and_shares_no_subject():
    chance = random.Random(0)
    for _ in range(50):
        rows = [labelled(chance.choice("abcdefghABCDEFGH"), chance.random() < 0.5) for _ in range(60)]
        taken, rest = _split(rows, 12, chance)
        assert sorted(taken + rest) == sorted(rows)
        assert not {row.subject.lower() for row in taken} & {row.subject.lower() for row in rest}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([labelled(str(n), n % 2 == 0) for n in range(20)], "at least 50 labelled passages, and there are 20"),
        ([labelled(str(n), True) for n in range(60)], "there are 60 and 0"),
        ([labelled("Ada", n % 2 == 0) for n in range(60)], r"too few subjects \(1\)"),
    ],
)
def test_unusable_labels_are_refused_before_anything_is_written(tmp_path, rows, cause):
    with pytest.raises(ExposureError, match=cause):
        fine_tune(rows, ModelFolder.open(), tmp_path / "new")
    assert not (tmp_path / "new").exists()


@pytest.mark.slow
def test_a_stopped_run_ends_with_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    from exposure.models.relation import trainer

    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    design = ModelFolder.open("masked").description.design.model_copy(update={"layers": 1, "rank": 2})
    examples = [Example(row.query, (row.stated,)) for row in (labelled("", n % 3 == 0) for n in range(160))]
    losses = {}

    def run(name, stop_at=None, seed=0):
        def on_step(done, total, loss):
            losses[done] = loss
            if done == stop_at:
                raise KeyboardInterrupt

        losses.clear()
        return (trainer.train(examples, design, tmp_path / name, 3e-3, seed, on_step).path / ADAPTER).read_bytes()

    unbroken = run("unbroken")
    assert max(losses) == 10
    with pytest.raises(KeyboardInterrupt):
        run("stopped", stop_at=4)
    assert run("stopped") == unbroken
    assert min(losses) == 5
    # The checkpoint there is of another run, so it must not be used.
    assert run("stopped", seed=1) != unbroken
    assert min(losses) == 1
