import json

import pytest
from helpers import BASE_MODEL, write_lines, write_shard

from exposure.errors import ExposureError

pytestmark = pytest.mark.slow

MODELS = ["verify.verifiers=[relation]", f"model.name={BASE_MODEL}", "answer.max_tokens=3", "report.min_n=1"]
NAMES = {
    "Q1": ("Zorvas Tell", "左瓦斯"),
    "Q2": ("Ada Quill", "阿达·奎尔"),
    "Q3": ("Ben Noel", "本诺尔"),
    "Q4": ("Ida Marsh", None),
    "Q8": ("Ulmery", "乌尔梅"),
    "Q9": ("Brenwick", "布伦威克"),
}
BORN = {"Q1": "Q8", "Q2": "Q9", "Q3": "Q8", "Q4": "Q9"}
ENGLISH = ["The writer Ada Quill was born in Brenwick.", "Ida Marsh was born in Brenwick, and she lived there."]
CHINESE = ["作家左瓦斯出生于乌尔梅，后来成为一名教师。", "左瓦斯1879年生於烏爾梅。", "本诺尔的朋友明天要去乌尔梅旅行。"]


def by_item(store, table, column):
    return {row["item_id"].split("-")[1]: row[column] for row in store.read(table).to_pylist()}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    facts = [
        {"sub_id": one, "sub_label": NAMES[one][0], "obj_id": other, "obj_label": NAMES[other][0]}
        for one, other in BORN.items()
    ]
    write_lines(folder / "P19.jsonl", facts)
    write_lines(folder / "zh.jsonl", [{"id": id_, "label": zh, "aliases": []} for id_, (_, zh) in NAMES.items() if zh])
    write_shard(folder / "en.parquet", ENGLISH)
    write_shard(folder / "zh.parquet", CHINESE)
    return folder


def test_a_study_in_two_languages(run, files, tmp_path):
    others = [f"other_languages.zh.corpus={files / 'zh.parquet'}", f"other_languages.zh.aliases={files / 'zh.jsonl'}"]
    english = run(
        "run", tmp_path, f"corpus.path={files / 'en.parquet'}", f"items.path={files / 'P19.jsonl'}", *others, *MODELS
    )
    chinese = type(english)(str(tmp_path / "languages" / "zh"))
    assert by_item(chinese, "support", "lexical_so") == {"Q1": 2, "Q2": 0, "Q3": 1, "Q4": None}
    assert by_item(chinese, "support", "support") == {"Q1": 2, "Q2": 0, "Q3": 0, "Q4": None}
    assert by_item(chinese, "answers", "prompt")["Q1"] == "问题：左瓦斯出生在哪里？\n答案："

    run("report", tmp_path, "report.min_n=1")
    found = json.loads((tmp_path / "report" / "summary.json").read_text())["languages"]
    parts = [(each["language"], each["without_a_name"], each["none_found"]) for each in found["languages"]]
    assert parts == [("en", 0, 2), ("zh", 1, 2)]
    groups = {each["asked_in"]: [row["n"] for row in each["groups"]] for each in found["across"]}
    assert groups == {"en": [1, 1, 1, 0, 1], "zh": [1, 1, 1, 0, 0]}
    assert "1 of 4 items have no name in Chinese" in (tmp_path / "report" / "index.html").read_text()


def test_the_wrong_language_is_said_and_another_counts_again(run, files, tmp_path, capsys):
    facts = write_lines(
        tmp_path / "facts.jsonl", [{"id": "a-Q1", "subject": "左瓦斯", "relation": "P19", "object": "乌尔梅"}]
    )
    keys = f"corpus.path={files / 'zh.parquet'}", f"items.path={facts}"
    assert by_item(run("count", tmp_path / "store", *keys), "counts", "lexical_so") == {"Q1": 1}
    assert "The corpus looks like Chinese" in capsys.readouterr().err
    assert by_item(run("count", tmp_path / "store", *keys, "language=zh"), "counts", "lexical_so") == {"Q1": 2}
    said = capsys.readouterr().err
    assert "language was en and is now zh" in said and "looks like" not in said
    with pytest.raises(ExposureError, match="count ran with language=zh"):
        run("verify", tmp_path / "store", "language=de")


def test_without_a_pack_support_is_unknown_and_not_zero(run, tmp_path):
    facts = write_lines(
        tmp_path / "facts.jsonl", [{"id": "a-Q1", "subject": "ゾルバス", "relation": "P19", "object": "ウルメリ"}]
    )
    corpus = write_shard(tmp_path / "ja.parquet", ["作家のゾルバスはウルメリで生まれた。"])
    store = run(
        "count verify", tmp_path / "store", f"corpus.path={corpus}", f"items.path={facts}", "language=ja", *MODELS
    )
    (row,) = store.read("support").to_pylist()
    assert (row["lexical_so"], row["lexical_sro"], row["support"]) == (1, None, None)
    assert by_item(run("verify", tmp_path / "store", "verify.without_pack=true", *MODELS), "support", "support") == {
        "Q1": 1
    }
    with pytest.raises(ExposureError, match="no_wording_in_this_language"):
        run("ask", tmp_path / "store")


def test_german_from_mining_to_the_report(run, tmp_path):
    texts = ["Der Maler Anton Quill wurde am 14. März 1879 in Ulm geboren.", "Wurde Berta Noel in Bonn geboren?"]
    store = run(
        "run", tmp_path / "store", f"corpus.path={write_shard(tmp_path / 'de.parquet', texts)}", "language=de", *MODELS
    )
    facts = {(row["subject"], row["relation"], row["object"]) for row in store.read("facts").to_pylist()}
    assert facts == {("Anton Quill", "place of birth", "Ulm"), ("Anton Quill", "date of birth", "14. März 1879")}
    assert store.read("support")["support"].to_pylist() == [1, 1]
    assert "Wo wurde Anton Quill geboren?" in (tmp_path / "store" / "report" / "index.html").read_text()


def test_questions_are_verified_by_the_multilingual_model(run, tmp_path):
    rows = [{"id": "a-Q1", "question": "Où est né l'écrivain Zorvas Tell ?", "answers": ["Ulmery"]}]
    texts = [
        "L'écrivain Zorvas Tell est né près d’Ulmery en 1879.",
        "Météo du jour : pluie à Ulmery. Annonces : vends vélo, contacter Zorvas.",
    ]
    keys = (
        f"corpus.path={write_shard(tmp_path / 'fr.parquet', texts)}",
        f"items.path={write_lines(tmp_path / 'q.jsonl', rows)}",
    )
    evidence = run("count verify", tmp_path / "store", *keys, "language=fr").read("evidence").to_pylist()
    assert {row["row"]: row["supported"] for row in evidence} == {0: True, 1: False}
