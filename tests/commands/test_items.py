import pytest

from exposure.cli import main

FACTS = """\
id,subject,relation,object,object_aliases
1,Charles Darwin,born in,1809,
2,Charles Darwin,place of birth,1809,
3,It,author,Stephen King,at
4,!!!,hails\x1b[2J from\x9b,Sacramento,
"""


def test_items_are_shown_and_flagged_without_a_store(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "facts.csv").write_text(FACTS, encoding="utf-8")
    main(["items", "items.path=facts.csv"])
    sound, misfit, common, unsearchable, total = (shown := capsys.readouterr().out).split("\n\n")
    assert "shortened: Darwin" in sound and "In what year was Charles Darwin born?" in sound
    assert "doubtful" not in sound
    assert "not asked: object_does_not_fit_the_relation" in misfit and "takes the type place" in misfit
    assert "'It' is so common" in common and "other name: 'at'" in common
    assert "cannot be searched for" in unsearchable
    assert total == "items: 4; doubtful: 3\n"
    assert not {"\x1b", "\x9b"} & set(shown)
    assert [each.name for each in tmp_path.iterdir()] == ["facts.csv"]


def test_without_items_it_says_what_to_give(tmp_path):
    with pytest.raises(SystemExit, match=r"give items\.path"):
        main(["items", f"store={tmp_path / 'none'}"])


def test_plan_reads_items_in_their_own_language(tmp_path, monkeypatch, capsys):
    """Only the first fact has English names, so only that one will be asked."""
    monkeypatch.chdir(tmp_path)
    facts = "subject,relation,object,subject_id,object_id\nFrankreich,P36,Paris,Q142,Q90\nHessen,P36,Wiesbaden,Q1,Q2\n"
    (tmp_path / "facts.csv").write_text(facts)
    (tmp_path / "names.csv").write_text("id,label,aliases\nQ142,France,\nQ90,Paris,\n")
    main(
        ["plan", "items.path=facts.csv", "items.aliases=names.csv", "items.language=de", "model=openai", "model.name=m"]
    )
    assert "1 questions for m" in capsys.readouterr().out
