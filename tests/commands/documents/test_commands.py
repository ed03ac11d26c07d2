"""`rewrite`, `export documents` and `grep` from the command line, on one small counted corpus."""

import csv
import json
import shutil
from collections import Counter
from uuid import uuid4

import pyarrow.parquet as pq
import pytest
from helpers import QUICK_JVM, write_lines, write_shard

from exposure import cli
from exposure.commands.documents.finding import Basis
from exposure.commands.documents.source import source_of
from exposure.store.marks import keep_corrections, key_of_correction
from exposure.store.tables import Store

pytestmark = pytest.mark.slow

BORN = "Albert Einstein was born in Ulm."
VISIT = "Albert Einstein once sent a postcard of Ulm."
BOTH = "Albert Einstein was born in Ulm. Marie Curie was born in Warsaw. Isaac Newton was born in Woolsthorpe."
CURIE = "Marie Curie was born in Warsaw."
ANSWER = "The deepest ocean trench on earth is the Mariana Trench."
SHARDS = {"a": [BORN, "Nothing.", BOTH, ANSWER], "b": [VISIT, CURIE, "More nothing.", f"{BORN} Really."]}
FACTS = {"einstein": ("Albert Einstein", "Ulm"), "curie": ("Marie Curie", "Warsaw")}
FACTS |= {"newton": ("Isaac Newton", "Woolsthorpe"), "band": ("!!!", "Sacramento")}


@pytest.fixture(scope="module")
def home(tmp_path_factory, run):
    home = tmp_path_factory.mktemp("documents")
    for name, texts in SHARDS.items():
        write_shard(home / f"corpus/{name}.parquet", texts, 2, id=[f"{name}{n}" for n in range(4)], score=range(4))
    items = [{"id": name, "subject": a, "relation": "P19", "object": b} for name, (a, b) in FACTS.items()]
    items.append({"id": "trench", "question": "What is the deepest ocean trench?", "answers": ["Mariana Trench"]})
    write_lines(home / "items.jsonl", items)
    write_lines(home / "facts.jsonl", items[:-1])
    keys = "verify.rounds=4", "count.candidates=2", f"corpus.path={home}/corpus"
    run("count verify", home / "study", f"items.path={home}/facts.jsonl", *keys)
    return home


@pytest.fixture
def exposure(home, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(line, *more, **copies):
        (tmp_path / "plan.csv").write_text("item_id,copies\n" + "".join(f"{a},{b}\n" for a, b in copies.items()))
        defaults = ["rewrite.items=plan.csv", "rewrite.to=new", f"store={home}/study", QUICK_JVM]
        cli.main([line.split()[0], *defaults, *line.split()[1:], *more])
        return "".join(capsys.readouterr())

    return command


def texts_in(folder):
    return Counter(pq.read_table(folder)["text"].to_pylist())


def test_rewrite_removes_multiplies_reports_and_resumes(exposure, home, tmp_path):
    before = {file: file.read_bytes() for file in (home / "corpus").iterdir()}
    said = exposure("rewrite", einstein=0, curie=4)
    assert texts_in("new") == {"Nothing.": 1, "More nothing.": 1, ANSWER: 1, CURIE: 4}
    assert before == {file: file.read_bytes() for file in (home / "corpus").iterdir()}
    manifest = json.loads((tmp_path / "new/_manifest.json").read_text())
    effects = {each["item_id"]: (each["before"], each["lost"], each["after"]) for each in manifest["items"]}
    assert effects == {"einstein": (4, 4, 0), "curie": (2, 1, 4)}
    assert [(each["item_id"], each["lost"]) for each in manifest["other_items"]] == [("newton", 1)]
    assert "Newton | " in manifest["other_items"][0]["title"]
    assert "Newton" in said and "removal comes first" in said and "searching" not in said

    assert "up to date" in exposure("rewrite", einstein=0, curie=4)
    with pytest.raises(SystemExit, match="not empty: it holds another rewrite"):
        exposure("rewrite", einstein=0, curie=5)

    whole = (tmp_path / "new/b.parquet").read_bytes()
    (tmp_path / "new/_unfinished").mkdir()
    (tmp_path / "new/b.parquet").rename(tmp_path / "new/_unfinished" / uuid4().hex)
    (tmp_path / "new/_manifest.json").unlink()
    assert "1 of 2 shards already written" in exposure("resume", einstein=0, curie=4)
    assert (tmp_path / "new/b.parquet").read_bytes() == whole and not (tmp_path / "new/_unfinished").exists()
    assert json.loads((tmp_path / "new/_manifest.json").read_text()) == manifest


def test_statements_are_removed_beyond_the_sample_and_from_changed_shards(exposure, home, tmp_path):
    shutil.copytree(home / "corpus", tmp_path / "changed")
    write_shard(tmp_path / "changed/a.parquet", ["Moved.", *SHARDS["a"], BORN], id=list("uvwxyz"), score=range(6))
    store = Store(str(shutil.copytree(home / "study", tmp_path / "marked")))
    (item,) = store.rows("items", where="item_id = 'einstein'")
    (doc_hash,) = (row["doc_hash"] for row in store.rows("hits", where="shard = 'b' AND row = 3"))
    mark = {"item_id": "einstein", "doc_id": "b3", "key": key_of_correction(item, doc_hash), "supported": False}
    keep_corrections(store, [mark])
    said = exposure("rewrite store=marked corpus.path=changed rewrite.documents=statements", einstein=0)
    assert "searching 1 shards" in said
    kept = ["Moved.", "Nothing.", "More nothing.", ANSWER, CURIE, VISIT, f"{BORN} Really."]
    assert texts_in("new") == dict.fromkeys(kept, 1)
    with pytest.raises(SystemExit, match=r"a\.parquet has changed since count"):
        exposure("export documents corpus.path=changed export.to=out")


def state_of(study):
    store = Store(str(study))
    tables = {name: store.read(name).to_pylist() for name in ("items", "stages", "choices", "units", "support")}
    return {name: sorted(str(row) for row in rows if row.get("key") != "last command") for name, rows in tables.items()}


def test_typed_keys_are_applied_and_leave_the_study_alone(exposure, home, tmp_path):
    before, everything = state_of(home / "study"), Counter(text for texts in SHARDS.values() for text in texts)
    assert "another count.window" in exposure("rewrite count.window=20", einstein=0)
    assert everything - texts_in("new") == {BORN: 1, BOTH: 1, f"{BORN} Really.": 1}
    with pytest.raises(SystemExit, match=r"count\.window was 20 and is now 1200"):
        exposure("rewrite", einstein=0)

    write_lines(
        tmp_path / "one.jsonl", [{"id": "curie", "subject": "Marie Curie", "relation": "P19", "object": "Warsaw"}]
    )
    assert "all of them" in exposure("export documents items.path=one.jsonl export.to=sample")
    assert texts_in("sample") == {BOTH: 1, CURIE: 1}

    # The id is that of one of the study's items, whose stored hits and verdicts must not serve for it.
    write_lines(tmp_path / "one.jsonl", [{"id": "curie", "subject": "Einstein", "relation": "P19", "object": "Ulm"}])
    exposure("rewrite items.path=one.jsonl rewrite.documents=statements count.crop=35 rewrite.to=other", curie=0)
    assert everything - texts_in("other") == {BORN: 1, BOTH: 1, f"{BORN} Really.": 1}
    with pytest.raises(SystemExit, match="another set of items"):
        exposure("export documents items.path=one.jsonl export.to=out")
    assert state_of(home / "study") == before


@pytest.mark.parametrize(
    "key", ["count.window=null", "count.crop=9", "language=de", "verify.threshold=0.9", "corpus.where=score>1"]
)
def test_a_sample_refuses_keys_that_it_was_not_made_with(exposure, tmp_path, key):
    with pytest.raises(SystemExit, match=f"another {key.partition('=')[0]}; give export.all"):
        exposure("export documents export.to=out", key)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("key", ["items.sample=2", "items.settled_share=0.99", "count.candidates=9"])
def test_an_export_refuses_keys_that_only_count_can_honour(exposure, tmp_path, key):
    with pytest.raises(SystemExit, match=f"count did not have {key}"):
        exposure("export documents export.to=out", key)
    assert not (tmp_path / "out").exists()


def test_only_typed_keys_overrule_those_of_the_study(home):
    def basis(*keys):
        return Basis(cli.load_settings([f"store={home}/study", *keys]), "rewrite")

    assert basis().has_hits and basis("count.window=1200", f"items.path={home}/facts.jsonl").has_hits
    assert basis("items.sample=1000", f"corpus.path={home}/corpus/a.parquet").has_hits
    for key in ("count.window=null", "count.crop=9", "language=de", f"items.path={home}/items.jsonl"):
        assert not basis(key).has_hits
    assert basis("count.window=null").study.settings.count.window is None
    verify = basis("verify.threshold=0.9").verify
    assert (verify.threshold, verify.rounds) == (0.9, 4)
    assert source_of(basis("corpus.text_column=id").study).shards[0].text_column == "id"


def test_questions_and_a_filter_need_no_count(exposure, home):
    keys = f"corpus.path={home}/corpus", f"items.path={home}/items.jsonl", "corpus.where=score >= 2"
    exposure("rewrite store=fresh", *keys, trench=2, einstein=0)
    assert texts_in("new") == {BORN: 1, VISIT: 1, CURIE: 1, "Nothing.": 1, "More nothing.": 1, ANSWER: 2}


@pytest.mark.parametrize(
    ("keys", "copies", "problem"),
    [
        ("", {"nobody": 0}, "unknown item 'nobody'"),
        ("", {"band": 0}, r"documents of '.* \| .*' cannot be found"),
        ("rewrite.to=null", {"curie": 0}, "needs rewrite.items"),
        ("rewrite.to=.", {"curie": 0}, "not empty"),
        ("rewrite.to=plan.csv", {"curie": 0}, "is a file"),
        ("rewrite.to=HOME/corpus/new", {"curie": 0}, "inside the source"),
        ("corpus.shards=c", {"curie": 0}, "no shard matches"),
        ("corpus.where=dump>1", {"curie": 0}, "no column 'dump'"),
        ("items.sample=2", {"curie": 0}, "count did not have items.sample=2, but 1000"),
        ("items.language=de", {"curie": 0}, "items.path, which is not given"),
        ("other_languages.de.corpus=de", {"curie": 0}, "reads one corpus"),
        ("store=typo", {"curie": 0}, "holds no study"),
    ],
)
def test_mistakes_are_found_before_anything_is_written(exposure, home, tmp_path, keys, copies, problem):
    with pytest.raises(SystemExit, match=problem):
        exposure(f"rewrite {keys}".replace("HOME", str(home)), **copies)
    assert [file.name for file in tmp_path.iterdir()] == ["plan.csv"] and not (home / "corpus/new").exists()


def test_export_says_whether_it_has_the_sample_or_all(exposure, home, tmp_path):
    assert "only the sample" in exposure("export documents export.ids=einstein export.documents=co_mentions")
    assert 2 <= texts_in(home / "study/documents").total() < 4
    folder = home / "study/documents"
    mine = {folder / name: (folder / "a.parquet").read_bytes() for name in ("_mine.parquet", "_unfinished/notes.txt")}
    for file, content in mine.items():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content)
    assert "all of them" in exposure("export documents export.ids=curie,newton")
    assert {file: file.read_bytes() for file in mine} == mine
    rows = pq.read_table(home / "study/documents").to_pylist()
    assert {row["doc_id"]: row["item_ids"] for row in rows} == {"a2": ["curie", "newton"], "b1": ["curie"]}
    (folder / "a.parquet").write_text("edited")
    with pytest.raises(SystemExit, match=r"a\.parquet is in the way"):
        exposure("export documents export.ids=curie")

    said = exposure(
        "export documents export.items=plan.csv export.all=true export.format=jsonl export.to=out", einstein=1
    )
    rows = [json.loads(line) for file in tmp_path.glob("out/*.jsonl") for line in file.read_text().splitlines()]
    assert "all of them" in said and {row["text"] for row in rows} == {BORN, BOTH, f"{BORN} Really."}
    with pytest.raises(SystemExit, match="not empty"):
        exposure("export documents export.to=out")


def test_grep_counts_and_shows_examples_with_no_store(exposure, home, tmp_path):
    keys = f"corpus.path={home}/corpus", "corpus.where=id != 'a0'", "grep.examples=2"
    said = exposure("grep store=none grep.to=found.csv", "born in", "Zanzibar", *keys)
    assert "born in: 3 documents, 5 occurrences" in said and "was «born in»" in said and "the 7 documents" in said
    rows = list(csv.DictReader((tmp_path / "found.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["string"], row["documents"]) for row in rows] == [("born in", "3"), ("Zanzibar", "0")]
    assert {rows[0]["doc_id_1"], rows[0]["doc_id_2"]} < {"a2", "b1", "b3"} and not (tmp_path / "none").exists()


def test_count_honours_a_filter_and_later_stages_cannot_change_it(exposure, home, run, tmp_path):
    keys = f"corpus.path={home}/corpus", f"items.path={home}/facts.jsonl"
    (tmp_path / "names.csv").write_text("label,alias\nMarie Curie,Madame Curie\n")
    more = "corpus.where=score > 1", "count.window=null", "relations=medical", "items.aliases=names.csv"
    store = run("count", tmp_path / "filtered", *keys, *more)
    followed = Basis(cli.load_settings(["store=filtered", *keys]), "rewrite")
    assert followed.has_hits and followed.study.settings.count.window is None
    assert (followed.study.settings.relations, followed.study.settings.items.aliases) == (["medical"], "names.csv")
    found = {(row["item_id"], row["doc_id"], row["row"]) for row in store.read("candidates").to_pylist()}
    assert found == {("einstein", "b3", 3), *((name, "a2", 2) for name in ("einstein", "curie", "newton"))}
    with pytest.raises(SystemExit, match="run `exposure count` with it first"):
        exposure("verify store=filtered corpus.where=score>2")
