"""The whole report on made-up tables, whose right figures are known. No Spark and no model is started."""

import csv
import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest

import exposure
from exposure.cli import load_settings
from exposure.settings import QuestionSettings
from exposure.stages import report
from exposure.store.records import AskRecord, CountRecord, ItemsRecord, ScoreRecord, VerifyRecord
from exposure.store.study import Study
from exposure.store.tables import Store

pytestmark = pytest.mark.slow

CHAT, BASE = "chat_<b>&50%", "base"
# Each has 40 items: lexical S-O, support, its interval, the finding, and how many in ten the chat model knows.
GROUPS = [
    (0, 0, 0, 0, "never_together", 1),
    (900, 0, 0, 40, "none_in_sample", 1),
    (9, 3, 3, 3, "all_read", 3),
    (900, 100, 40, 200, "found_in_sample", 6),
    (9000, 1000, 600, 2000, "found_in_sample", 8),
    (9000, 5000, 3000, 8000, "found_in_sample", 9),
]


def rows_about(number):
    together, support, low, high, finding, known = GROUPS[number // 40]
    item = {"item_id": f"i{number}"}
    gold = "Paris" if number % 4 == 0 else f"Town{number}"
    yield (
        "items",
        item
        | {
            "subject": f"S{number}",
            "relation": f"r_{number // 20 % 2}",
            "object": gold,
            "answers": [gold],
            "subject_aliases": [],
            "object_aliases": [],
            "given_counts": json.dumps({"theirs": 2 * support}),
        },
    )
    yield (
        "support",
        item
        | {
            "lexical_so": together,
            "support": support,
            "support_low": low,
            "support_high": high,
            "finding": finding,
            "error_rates": "shipped",
        },
    )
    for condition in ("closed_book", "retrieved")[: 1 if number == 0 else 2]:
        asked = item | {"question_id": f"{condition}{number}", "kind": "template", "condition": condition}
        yield "questions", asked | {"question": f"Where is S{number}?", "answers": [gold]}
        right = condition == "retrieved" or number % 10 < known
        reply = asked | {"model": CHAT, "protocol": "zero_shot", "run": 0, "engine": "vllm", "unit": "u"}
        if condition == "closed_book" and number == 9:
            yield "answers", reply | {"error": "thinking_unfinished"}
            yield "scores", reply | {"reason": "thinking_unfinished"}
            continue
        text = gold if right else f"Wrong{number}"
        marks = {"em": float(right), "judge": float(right), "answer_probability": 0.9, "abstained": False}
        marks |= {} if not right and number % 20 == 19 else {"span": text, "span_probability": 0.5 + 0.3 * right}
        marks |= {"verbalised_reason": "no_confidence"} if number == 5 else {"verbalised": 0.7}
        yield "answers", reply | {"answer": text}
        yield "scores", reply | marks
        if condition == "closed_book":
            ranked = reply | {"model": BASE, "protocol": "ranking", "answer": "Paris", "option_probability": 0.4}
            yield (
                "answers",
                ranked | {"options": 5, "right_rank": 1 if gold == "Paris" else 3, "right_probability": 0.2},
            )
            yield "scores", ranked | dict.fromkeys(("em", "judge"), float(gold == "Paris")) | {"span": "Paris"}


def fill(study, numbers, is_counted=True):
    rows = [row for number in numbers for row in rows_about(number)]
    for table in ("items", "questions", "answers", "scores", *["support"] * is_counted):
        study.store.append(table, [row for name, row in rows if name == table])
    study.records.write(ItemsRecord(source="file", items=len(numbers)))
    if is_counted:
        study.store.append("counts", [{"item_id": "i0", "shard": "s"}])
        scan = {"window": 777, "candidates": 19, "seed": 3}
        study.records.write(CountRecord(source="corpus", shards=["s"], corpus_shards=["s"], **scan))
        verifier = {"verifiers": ["cues"], "settings": {"threshold": 0.6}}
        study.records.write(VerifyRecord(shards=["s"], tally={"documents": 12345}, **verifier))
    study.records.write(ScoreRecord(answers=study.records.fingerprint_of_answers(), judge="rules"))


def reported(folder, numbers, *keys, is_counted=True):
    study = Study(load_settings([f"store={folder}", *keys]))
    fill(study, numbers, is_counted)
    report.run(study)
    return json.loads((folder / "report/summary.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("made-up")


@pytest.fixture(scope="module")
def summary(folder):
    return reported(folder, range(240))


def model_of(summary, name):
    return next(model for model in summary["models"] if model["model"] == name)


def said_of(summary, name):
    return " ".join(next(each["sentences"] for each in summary["findings"] if each["about"] == name))


def test_ranking_stands_beside_its_baselines(summary):
    base = model_of(summary, BASE)
    figures = {name: base["ranking"][-1][name]["value"] for name in ("accuracy", "chance", "commonest_answer", "rank")}
    assert figures == pytest.approx(
        {"accuracy": 60 / 239, "chance": 0.2, "commonest_answer": 60 / 239, "rank": 597 / 239}
    )
    assert base["leading_confidence"] == "option" and base["gaps"] == [] and summary["warnings"] == []
    said = said_of(summary, BASE)
    assert "20.0% for chance" in said and "level with the higher baseline" in said and "rises" not in said


def test_ranked_figures_are_not_passed_off_as_written_answers(summary):
    assert said_of(summary, BASE).startswith("In ranking it is right in 25.1%")
    assert said_of(summary, CHAT).startswith("It is right in")
    assert f"The figures of {BASE} come from ranking options" in " ".join(summary["notes"])


def test_a_clear_trend_is_a_finding(summary):
    said = said_of(summary, CHAT)
    assert all(each in said for each in ("Within relations, accuracy rises", "survives drawing", "The raw trend"))
    assert "for 40, the names never occur together; for 40, none found in a sample" in said
    assert "80 of 240 items could lie in another stratum" in said
    assert "rates that ship with Exposure" in " ".join(summary["notes"])


def test_the_span_leads_and_what_is_missing_is_counted(summary):
    chat = model_of(summary, CHAT)
    assert chat["leading_confidence"] == "span" and chat["overall"]["answer_probability"]["value"] == pytest.approx(0.9)
    assert [(gap["lacks"], gap["reason"], gap["count"], gap["strata"]["0"]) for gap in chat["gaps"]] == [
        ("answer", "thinking_unfinished", 1, 1),
        ("span", None, 12, 4),
        ("stated_confidence", "no_confidence", 2, 2),
    ]


def test_retrieval_is_paired_by_item(summary):
    rows = {row["stratum"]: (row["n"], row["difference"]["value"]) for row in model_of(summary, CHAT)["retrieval"]}
    assert (rows["0"], rows["2–5"], rows["1"]) == ((78, pytest.approx(71 / 78)), (40, pytest.approx(0.7)), (0, None))
    assert "What retrieval adds depends on exposure" in said_of(summary, CHAT)


def test_given_counts_are_compared_with_ours(summary):
    row = summary["given_counts"][0]
    assert (row["measure"], row["spearman"]["value"], row["median_ratio"]) == ("support", pytest.approx(1), 0.5)


def test_the_files_for_a_paper(summary, folder):
    plots = list((folder / "report/figures").glob("*.pdf"))
    assert {"strata", "retrieval", "ranking"} <= {plot.stem for plot in plots}
    for plot in plots:
        assert re.search(rb"/MediaBox \[ 0 0 234 ", plot.read_bytes()) and plot.with_suffix(".csv").exists()
    with (folder / "report/figures/strata.csv").open(encoding="utf-8-sig") as file:
        points = {(row["model"], row["series"], row["x"]): row["value"] for row in csv.DictReader(file)}
    assert (points[CHAT, "accuracy", "2–5"], points[CHAT, "commonest_answer", "2–5"]) == ("0.3", "0.25")
    tables = {kind: {path.stem for path in (folder / "report/tables").glob(f"*.{kind}")} for kind in ("csv", "tex")}
    assert tables["csv"] - tables["tex"] == {"add_data"}
    assert report.report_folder(Store(str(folder))).names() <= set(report.file_names())
    for name in ("tables/strata.tex", "method.tex"):
        assert r"chat\_\textless{}b\textgreater{}\&50\%" in (folder / "report" / name).read_text(encoding="utf-8")
    assert CHAT not in Path(folder / "report/index.html").read_text(encoding="utf-8")
    assert all(
        each in summary["method"] for each in ("12,345 documents", "777 characters", "at most 19", "threshold 0.6")
    )


def test_results_have_the_new_columns(summary, folder):
    results = exposure.open(folder).results().set_index(["model", "question_id"])
    row = results.loc[BASE, "closed_book41"]
    assert list(row[["right_rank", "options", "span", "finding", "error_rates"]]) == [
        3,
        5,
        "Paris",
        "none_in_sample",
        "shipped",
    ]
    assert json.loads(row["given_counts"]) == {"theirs": 0} and row["item_options"] is None


def test_a_small_study_claims_nothing_and_strata_can_follow_it(tmp_path):
    summary = reported(tmp_path, range(120, 240, 13), f"report.models=['{CHAT}']", "report.equal_strata=3")
    said = said_of(summary, CHAT)
    assert "not enough data to tell whether accuracy changes with" in said
    assert not re.search("ccuracy (rises|falls)|reaches one half|at support|would take", said)
    assert [(row["stratum"], row["n"]) for row in summary["models"][0]["strata"]] == [
        ("0", 0),
        ("1–999", 4),
        ("1000–4999", 3),
        ("5000+", 3),
    ]


def test_given_counts_stratify_a_study_with_no_corpus(tmp_path):
    summary = reported(tmp_path, range(0, 240, 3), f"report.models=['{CHAT}']", is_counted=False)
    (given,) = summary["models"][0]["given_counts"]
    assert {row["stratum"]: row["n"] for row in given["strata"] if row["n"]} == {
        "0": 26,
        "6–20": 13,
        "51+": 40,
        "all": 79,
    }
    assert "accuracy rises with each doubling of the given count theirs" in said_of(summary, CHAT)
    assert summary["given_counts"] == []
    assert summary["models"][0]["left_out"]["sentences"] == [
        "1 item was not answered: thinking unfinished.",
        "For 79 items the support is unknown. They count in the accuracy, but in no trend.",
    ]


def test_perfect_accuracy_stands_beside_all_that_was_left_out(tmp_path, capsys):
    study = Study(load_settings([f"store={tmp_path}", f"report.models=['{CHAT}']"]))
    fill(study, [*range(200, 209), *range(210, 219), 9, 1, 2, 3])
    study.store.delete("questions", "item_id IN ('i1', 'i2')")
    for table in ("answers", "scores"):
        study.store.delete(table, "item_id IN ('i1', 'i2', 'i3')")
    dropped = {"question_contains_answer": 2, "reverse: no_wording": 5, "retrieved: nothing_was_retrieved": 7}
    questions = QuestionSettings(**study.settings.ask.model_dump(exclude={"model"}))
    study.records.write(AskRecord(questions=40, dropped=dropped, settings=questions))
    study.records.write(ScoreRecord(answers=study.records.fingerprint_of_answers(), judge="rules"))
    report.run(study)

    (model,) = json.loads((tmp_path / "report/summary.json").read_text(encoding="utf-8"))["models"]
    accuracy, trend, _ = model["headline"]
    assert accuracy.startswith("It is right in 100.0%") and accuracy.endswith("leaves out 4 of the 22 items.")
    assert trend == "Every answer is right, so there is no trend to measure."
    opening = (tmp_path / "report/index.html").read_text(encoding="utf-8").partition("</article>")[0]
    printed = capsys.readouterr().out
    for text in (
        "Left out: 4 of 22 items.",
        "2 items were not asked: the question would give the answer away.",
        "2 items were not answered: thinking unfinished (1); others (1).",
        "Whether the model was trained on this corpus has not been stated",
    ):
        assert text in opening and text in printed


def test_the_page_has_no_empty_strata_and_no_jargon_but_the_files_keep_their_names(summary, folder):
    page = (folder / "report/index.html").read_text(encoding="utf-8")
    shown = page.partition("<pre>")[0]
    assert not re.search(r"lexical|span probability|would take|>21–50<", shown)
    assert "21–50" in (folder / "report/tables/strata.csv").read_text(encoding="utf-8")
    assert "lexical S-O" in (folder / "report/figures/predictors.csv").read_text(encoding="utf-8")
    # Every answer has the same stated confidence, which leaves one point to draw.
    assert "Calibration: probability of the answer" in shown and "Calibration: stated" not in shown


def test_strata_and_relations_say_which_items_are_theirs(summary, folder):
    page = (folder / "report/index.html").read_text(encoding="utf-8")
    assert page.count("<body>") == 1
    assert '<a data-items="model=chat_%3Cb%3E%2650%25&amp;stratum=51%2B">51+</a>' in page
    assert '<a data-items="model=base&amp;relation=r_1">r_1</a>' in page
    # Only the given count has items at 6–20.
    assert set(map(unquote, re.findall(r'stratum=([^"]*)"', page))) == {"0", "2–5", "51+"}
