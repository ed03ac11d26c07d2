"""From a retriever's files to the report, with no JVM. A small server stands in for the model."""

import gzip
import json
import re

import pytest
from fake_server import serve
from helpers import write_lines, write_shard

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.stages.ask.retrieved import retrieved_passages
from exposure.store.study import Study

RUN = "a Q0 d2 2 7.5 bm25\na Q0 d1 1 9.25 bm25\n\nb%20c\tQ0\td2\t1\t-1e-3\tbm25\na Q0 d3 3 1 bm25\n"
TEXTS = {"d1": "Łódź is one.", "d2": "Two, | too.", "d3": "Three."}
BEST_TWO = {"a": [("d1", TEXTS["d1"]), ("d2", TEXTS["d2"])], "b c": [("d2", TEXTS["d2"])]}


def passages(folder, name, content, *overrides):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    settings = load_settings([f"store={folder / 'store'}", f"ask.passages={folder / name}", "ask.top=2", *overrides])
    return retrieved_passages(Study(settings), {"a", "b c", "unasked"})


@pytest.fixture
def collection(tmp_path):
    write_lines(tmp_path / "collection.jsonl", [{"id": name, "contents": text} for name, text in TEXTS.items()])
    return f"ask.collection={tmp_path / 'collection.jsonl'}"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("run.trec", RUN),
        ("windows.txt", ("\n" + RUN).replace("\n", "\r\n").encode("utf-16")),
        ("run.txt.gz", gzip.compress(RUN.encode())),
        ("no_ranks.run", re.sub(r"(d\d\s)\d", r"\g<1>0", RUN)),
        ("scores.csv", "qid,docno,score\na,d3,1\na,d2,2\na,d1,10\na,d1,9\nb c,d2,1\n"),
        ("texts.csv", 'Item ID;doc_id;text\na;d1;Łódź is one.\na;d2;\nb c;d2;"Two, | too."\nunasked;;\n'),
    ],
)
def test_each_form_gives_the_same_passages(tmp_path, collection, name, content):
    assert passages(tmp_path, name, content, collection) == BEST_TWO


def test_a_table_of_texts_needs_no_documents(tmp_path):
    rows = [{"item_id": "a", "passage": text, "rank": rank} for rank, text in ((10, "Ten"), (2, "Two"), (9, "Nine"))]
    assert passages(tmp_path, "found.jsonl", "\n".join(map(json.dumps, rows))) == {"a": [(None, "Two"), (None, "Nine")]}


def test_documents_are_found_in_the_corpus_by_their_own_id_or_else_by_their_row(tmp_path):
    write_shard(tmp_path / "corpus/p.parquet", ["first", "second", "third"], 1, id=["p_1", "p_2", "p_3"])
    write_shard(tmp_path / "corpus/q.parquet", ["zero", "one"], 1)
    write_lines(tmp_path / "corpus/r.jsonl", [{"id": "x", "text": "with an id"}, {"text": "without"}])
    run = "a Q0 p_1 1 2 t\na Q0 q_1 2 1 t\nb%20c Q0 r_1 1 2 t\nb%20c Q0 x 2 1 t\n"
    assert passages(tmp_path, "run", run, f"corpus.path={tmp_path / 'corpus'}", "corpus.first_shards=1") == {
        "a": [("p_1", "first"), ("q_1", "one")],
        "b c": [("r_1", "without"), ("x", "with an id")],
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("run", RUN + "z Q0 d1 1 1 t\n", "line 6: unknown item 'z'"),
        ("run", RUN + "a Q0 d1\n", "line 6: expected a qid"),
        ("run", "a Q0 d9 1 1 t\n", "line 1: ask.collection .* has no text for the document d9"),
        ("cut.gz", gzip.compress((RUN * 999).encode())[:-9], "cannot be"),
        ("found.csv", "item_id,body\na,x\n", "no header row with the columns item_id, text"),
        ("found.jsonl", '{"item_id": "a", "body": "x"}', "the column text is missing, among item_id, body"),
        ("found.jsonl", '{"question": "a", "text": "x"}', "the column item_id is missing"),
        ("found.csv", "item_id,text,rank\na,x,best\n", "rank is 'best'"),
        ("found.csv", "item_id,text\n", "holds no passages"),
        ("found.csv", "", "is empty"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, collection, name, content, message):
    with pytest.raises(ExposureError, match=message):
        passages(tmp_path, name, content, collection)


def test_a_run_needs_documents_and_the_condition_needs_passages(tmp_path):
    with pytest.raises(ExposureError, match=r"give ask\.collection or corpus\.path"):
        passages(tmp_path, "run", RUN)
    with pytest.raises(ExposureError, match=r"need ask\.passages"):
        load_settings(["ask.conditions=retrieved"])


@pytest.fixture
def items(tmp_path):
    """Items 0 to 3 have no support, and the others have one document."""
    (own := tmp_path / "nq" / "fineweb-edu").mkdir(parents=True)
    write_lines(own.parent / "answers.nanoknow-nq.jsonl", [{"qid": n, "answer": [f"town{n}x"]} for n in range(9)])
    (own / "topics.nanoknow-nq-fineweb.supported.tsv").write_text("".join(f"{n}\twhere is t{n}y\n" for n in range(9)))
    (own / "qrels.nanoknow-nq-fineweb.supported.txt").write_text("".join(f"{n} Q0 s_{n} 1\n" for n in range(4, 9)))
    return f"items.path={own.parent}"


def test_an_unknown_item_stops_a_run_before_the_store_is_made(run, tmp_path, items):
    write_lines(tmp_path / "found.jsonl", [{"item_id": 99, "text": "x"}])
    with pytest.raises(ExposureError, match="unknown item '99'"):
        run("run", tmp_path / "store", items, f"ask.passages={tmp_path / 'found.jsonl'}")
    assert not (tmp_path / "store").exists()


@pytest.mark.slow
def test_the_report_shows_what_retrieval_adds(run, tmp_path, items):
    def reply(prompt, key):
        if prompt.count("word") > 150:
            return 400, "maximum context length exceeded"
        number = int(re.findall(r"t(\d)y", prompt)[-1]) if "where is" in prompt else 0
        return 200, f"It is in town{number}x." if f"town{number}x" in prompt or number > 3 else "Nowhere"

    # Item 2 has its answer beyond the cut, item 3 beyond what fits into the model, and item 8 has no passage.
    before = {2: 300, 3: 180}
    found = [{"item_id": n, "text": "word " * before.get(n, 5) + f"town{n}x"} for n in range(8)]
    write_lines(tmp_path / "found.jsonl", found)
    with serve(reply) as server:
        model = "model=openai", "model.name=m", f"model.base_url={server.url}"
        run("run", tmp_path / "store", items, f"ask.passages={tmp_path / 'found.jsonl'}", *model, "report.min_n=2")
    summary = json.loads((tmp_path / "store/report/summary.json").read_text())
    columns = ("closed_book", "retrieved", "difference", "answer_in_passages")
    rows = [
        [row["n"], *(row[name]["value"] for name in columns)] for row in summary["models"][0]["retrieval"] if row["n"]
    ]
    assert rows == [[4, 0, 0.5, 0.5, 0.75], [4, 1, 1, 0, 1], [8, 0.5, 0.75, 0.25, 0.875]]
    assert "up to 5 of the retriever's best passages" in summary["method"]
    assert "nothing_was_retrieved" in json.dumps(summary)

    run("report", tmp_path / "store", "report.correct=judge", "report.min_n=2")
    assert (
        "if Exposure's trained judge finds"
        in json.loads((tmp_path / "store/report/summary.json").read_text())["method"]
    )
