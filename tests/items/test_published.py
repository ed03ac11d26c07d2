"""TriviaQA's repeated ids, and the contexts that NanoKnow's questions take from SQuAD's own file."""

import json

import pytest
from helpers import CATALOGUE, write_lines

from exposure.errors import ExposureError
from exposure.items.files import read_items


def trivia(question_id, question, *aliases):
    return {"question_id": question_id, "question": question, "answer": {"value": aliases[0], "aliases": aliases}}


def test_triviaqas_copies_are_one_question_with_all_their_answers(tmp_path, capsys):
    rows = [
        trivia("tc_1", 'Who wrote "Emma"?', "Austen"),
        trivia("tc_2", "Where is Ulm?", "Germany"),
        trivia("tc_1", "Who wrote Emma?", "Austen", "Jane Austen"),
        trivia("tc_2", "Where is Lima?", "Peru"),
    ]
    items = read_items(str(write_lines(tmp_path / "trivia.jsonl", rows)), CATALOGUE)
    assert {item.item_id: item.answers for item in items} == {
        "tc_1": ["Austen", "Jane Austen"],
        "tc_2": ["Germany"],
        "tc_2#2": ["Peru"],
    }
    assert "1 of 4 rows repeat" in capsys.readouterr().err


def test_a_repeated_id_in_a_users_file_is_still_refused(tmp_path):
    rows = [{"question_id": "1", "question": "Where is Ulm?", "answer": "Germany"}] * 2
    with pytest.raises(ExposureError, match="the same id"):
        read_items(str(write_lines(tmp_path / "mine.jsonl", rows)), CATALOGUE)


def with_contexts(folder, asked, originals):
    """`asked` has NanoKnow's id, question and answer. `originals` has SQuAD's question, answer and context."""
    (own := folder / "squad").mkdir()
    write_lines(own / "answers.nanoknow-squad.jsonl", [{"qid": qid, "answer": [answer]} for qid, _, answer in asked])
    (own / "topics.nanoknow-squad.supported.tsv").write_text("".join(f"{qid}\t{text}\n" for qid, text, _ in asked))
    (own / "qrels.nanoknow-squad.supported.txt").write_text(
        "".join(f"{each[0]} Q0 shard_00000_1 1\n" for each in asked)
    )
    paragraphs = [
        {"context": context, "qas": [{"id": f"56be{number}", "question": question, "answers": [{"text": answer}]}]}
        for number, (question, answer, context) in enumerate(originals)
    ]
    (folder / "dev.json").write_text(json.dumps({"data": [{"paragraphs": paragraphs}]}))
    return {item.item_id: item.context for item in read_items(str(own), CATALOGUE, contexts=str(folder / "dev.json"))}


def test_a_context_is_found_by_question_and_answer_and_never_guessed(tmp_path, capsys):
    originals = [("Who won? ", "Ann", "A"), ("Who won?", "Bo", "B"), ("When?", "1990", "C"), ("When?", "1990", "D")]
    asked = [("0", "Who won?", "Bo"), ("3", "When?", "1990"), ("7", "When?", "1990"), ("1", "Why?", "Bo")]
    assert with_contexts(tmp_path, asked, originals) == {"0": "B", "3": "D", "7": None, "1": None}
    assert "2 of 4 questions gain a context; 1 are" in capsys.readouterr().err


def test_another_benchmarks_contexts_are_refused(tmp_path):
    with pytest.raises(ExposureError, match="a context for none"):
        with_contexts(tmp_path, [("0", "Why?", "Bo")], [("Who won?", "Bo", "B")])
