import json
import random

import pytest
from helpers import CATALOGUE, claim

from exposure.cli import load_settings, main
from exposure.commands.train import labelled_rows
from exposure.language.packs import ENGLISH
from exposure.models.verifiers.panel import Panel
from exposure.sheets import as_csv


def test_a_marked_sheet_gives_its_majorities_and_counts_what_it_leaves_out(tmp_path, capsys):
    born = {"subject": "Ada Quill", "relation": "place of birth", "object": "Leeds", "text": "Quill, of Leeds"}
    own = {"subject": "Emma", "relation": "P9999", "object": "Emma Reed", "text": "Emma Reed read Emma."}
    rows = [
        born | {"mark": "yes"},
        own | {"mark": "no", "mark_2": "no", "claim": "Emma Reed illustrated Emma."},
        born | {"mark": "yes", "mark_2": "no"},
        born,
        born | {"mark": "yes", "text": "She was born in Leeds."},
        {"relation": "question", "text": "Leeds", "mark": "yes"},
    ]
    columns = ("mark", "mark_2", "claim", "text", "subject", "relation", "object", "id", "stratum", "population")
    rows = [row | {"id": f"r{number}", "stratum": "group A", "population": 9} for number, row in enumerate(rows)]
    (sheet := tmp_path / "evidence.csv").write_bytes(as_csv(columns, rows))
    found = [(*row.query[1:], row.stated) for row in labelled_rows([str(sheet)], CATALOGUE)]
    assert found == [
        ((0, 5), (10, 15), ("{subject} | place of birth | {object}",), ("Ada Quill", "Leeds"), True),
        ((15, 19), (0, 9), ("{object} illustrated {subject}.",), ("Emma", "Emma Reed"), False),
    ]
    said = capsys.readouterr().err
    assert all(reason in said for reason in ("tied", "no mark", "both names", "a question"))


def test_a_model_is_never_overwritten(tmp_path):
    (tmp_path / "model.json").write_text("{}")
    with pytest.raises(SystemExit, match="already holds a model"):
        main(["train", "labels.csv", f"train.output={tmp_path}"])


@pytest.mark.slow
def test_training_teaches_a_relation_that_verify_then_uses(tmp_path, capsys):
    """In these labels, a visit counts as the made-up relation, and a letter does not."""
    chance = random.Random(0)
    with (labels := tmp_path / "labels.jsonl").open("w") as file:
        for number in range(80):
            subject, stated = f"Ada Quill{chr(97 + number % 26)}{chr(97 + number // 26)}", number % 2 == 0
            text = f"{subject} {'visited' if stated else 'wrote to'} Leeds in {chance.randrange(1900, 2000)}."
            row = {"subject": subject, "relation": "glorps", "object": "Leeds", "text": text, "supported": stated}
            print(json.dumps(row), file=file)
    main(["train", str(labels), f"train.output={tmp_path / 'mine'}", "train.epochs=8"])
    printed = dict(line.strip().split(":", 1) for line in capsys.readouterr().out.splitlines())
    assert "accuracy 1.000" in printed["after"]
    assert "accuracy 1.000" not in printed["before"]

    settings = load_settings(["verify.verifiers=relation", f"verify.relation_model={tmp_path / 'mine'}"])
    with Panel.resolve(settings.verify, language=ENGLISH).open() as judge:
        texts = "Tom Reed visited Hull in 1950.", "Tom Reed wrote to Hull in 1950."
        verdicts = judge([claim("Tom Reed", "glorps", "Hull", text) for text in texts])
    assert [verdict.score >= 0.5 for verdict in verdicts] == [True, False]
