import pytest

from exposure.cli import load_settings
from exposure.commands.audit import read_sheets
from exposure.errors import ExposureError
from exposure.items.labelled import ACCEPTED, REJECTED, sealed_id
from exposure.store.marks import random_marks
from exposure.store.tables import Store

SETTINGS = load_settings(["report.min_n=2"])


def sheet(file, marks, header="id,relation,stratum,population,mark"):
    """Four rows from 900 rare facts, and four from 100 frequent ones."""
    cells = ["seen in 1,900"] * 4 + ["seen in 2–5,100"] * 4
    lines = [f"r{number},spouse,{cells[number]},{mark}" for number, mark in enumerate(marks.split(","))]
    file.write_text("\n".join([header, *lines]))
    return str(file)


def test_strata_weigh_as_their_populations(tmp_path):
    result = read_sheets(SETTINGS, [sheet(tmp_path / "a.csv", "yes,no,Y,N,1,TRUE,yes,")])
    precision = result["relations"]["spouse"]["precision"]
    assert precision["value"] == pytest.approx(0.9 * 0.5 + 0.1 * 1) and precision["n"] == 7
    assert precision["low"] < 0.25 and precision["high"] > 0.8 and result["unmarked"] == 1


def test_two_markers(tmp_path):
    sheets = sheet(tmp_path / "a.csv", "y,y,n,n,y,y,n,n"), sheet(tmp_path / "b.csv", "y,y,n,y,y,y,n,y")
    (pair,) = read_sheets(SETTINGS, sheets)["markers"]
    assert (pair["agreement"]["value"], pair["kappa"]) == (0.75, 0.5)


@pytest.mark.parametrize(
    ("marks", "message"), [("yes,perhaps", "line 3: mark is 'perhaps'"), (",", "no row is marked")]
)
def test_a_bad_sheet(tmp_path, marks, message):
    with pytest.raises(ExposureError, match=message):
        read_sheets(SETTINGS, [sheet(tmp_path / "a.csv", marks)])


def test_a_blind_sheet_keeps_its_strata_in_its_ids(tmp_path):
    cells = [(ACCEPTED, 900, "yes"), (ACCEPTED, 900, "no"), (REJECTED, 50, "no"), (REJECTED, 50, "no")]
    lines = [f"{sealed_id(f'A{row}', *cell[:2], 'ABCDEF', row + 1)},spouse,{cell[2]}" for row, cell in enumerate(cells)]
    (file := tmp_path / "a.csv").write_text("\n".join(["id,relation,mark", *lines]))
    settings = load_settings(["report.min_n=2", f"store={tmp_path / 'none'}"])
    shares = read_sheets(settings, [str(file)])["relations"]["spouse"]
    assert [each["value"] for each in shares.values()] == [0.5, 0] and not (tmp_path / "none").exists()
    file.write_text(file.read_text().replace("rA0-", "rB0-"))
    with pytest.raises(ExposureError, match="line 2: the id must be the one that was exported"):
        read_sheets(settings, [str(file)])


@pytest.mark.parametrize(
    ("places", "sample"),
    [
        (range(1, 41), 40),
        ([each for each in range(1, 41) if each not in (12, 30)], 38),
        ([*range(1, 21), 200, 310], 20),
        (range(3, 200, 10), 0),
        (range(2, 80, 2), 0),
        ([None] * 30, 0),
    ],
    ids=["all", "two passed over", "the top and two picked", "picked", "every other", "of no known export"],
)
def test_only_the_top_of_a_sheet_is_a_random_sample(tmp_path, places, sample):
    store = Store(str(tmp_path))
    store.append("marks", [{"key": f"K{n}", "stated": True, "sheet": "A", "place": at} for n, at in enumerate(places)])
    assert len(random_marks(store)) == sample
