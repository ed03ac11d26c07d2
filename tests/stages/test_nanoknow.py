"""From NanoKnow's files to the report, with no JVM. A small server stands in for the model."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest
from fake_server import serve
from helpers import ON_CPU, write_lines, write_shard

from exposure.cli import load_settings
from exposure.commands.items import items_at_hand
from exposure.commands.nanoknow import export_nanoknow
from exposure.commands.plan import plan_answers
from exposure.commands.validate import validate_judge
from exposure.errors import ExposureError
from exposure.store.study import Study

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=\"document.title='hit'\"></script><b>"
ITEMS = range(12)
SUPPORTED = range(8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Question n has n + 1 documents, one in each of the shards 1, 3, 5 and so on."""
    folder = tmp_path_factory.mktemp("nanoknow")
    (own := folder / "nq" / "fineweb-edu").mkdir(parents=True)
    write_lines(folder / "nq/answers.nanoknow-nq.jsonl", [{"qid": str(n), "answer": [f"town{n}x"]} for n in ITEMS])
    for name, numbers in (("supported", SUPPORTED), ("unsupported", ITEMS[8:])):
        (own / f"topics.nanoknow-nq-fineweb.{name}.tsv").write_text(
            "".join(f"{n}\twhere is thing{n}y\n" for n in numbers)
        )
    qrels = (f"{n} Q0 shard_{2 * k + 1:05}_{n} 1\n" for n in SUPPORTED for k in range(n + 1))
    (own / "qrels.nanoknow-nq-fineweb.supported.txt").write_text("".join(qrels))
    texts = ["word " * 300 + f"{MARKUP} It is in Town{n}x. " + "word " * 300 for n in SUPPORTED]
    write_shard(folder / "corpus" / "shard_00001.parquet", texts, 3)
    return folder


def reply(prompt, key):
    """Right with the passage, and closed-book for the best supported alone."""
    if "Reply Yes or No" in prompt:
        return 200, "Yes"
    if "0 to 100" in prompt:
        return 200, "80"
    if len(prompt) > 4000:
        return 400, "maximum context length exceeded"
    number = int(re.findall(r"thing(\d+)y", prompt)[-1]) if "thing" in prompt else 0
    return 200, f"town{number}x" if f"Town{number}x" in prompt or number in (5, 6, 7) else f"={MARKUP}"


@pytest.fixture(scope="module")
def server():
    with serve(reply) as server:
        yield server


def served(server, key="model", name="m"):
    return f"{key}=openai", f"{key}.name={name}", f"{key}.base_url={server.url}"


@pytest.fixture(scope="module")
def store(run, folder, server):
    paths = f"items.path={folder / 'nq'}", f"corpus.path={folder / 'corpus'}"
    asked = "ask.conditions=closed_book,corpus_passage,irrelevant,distractors", "ask.distractors=1,4"
    return run(
        "run", folder / "store", *paths, *asked, *served(server), "report.min_n=2", "answer.confidences=verbalised"
    )


def summary_of(store):
    return json.loads(Path(store.path("report/summary.json")).read_text())


def test_support_comes_from_the_qrels_with_no_corpus(run, folder, tmp_path):
    def support(*keys):
        rows = run("verify", tmp_path, *keys).read("support").to_pylist()
        return [row["support"] for row in sorted(rows, key=lambda row: int(row["item_id"]))]

    assert support(f"items.path={folder / 'nq'}") == [1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0]
    assert support("corpus.first_shards=4") == [1, 2, 2, 2, 2, 2, 2, 2, 0, 0, 0, 0]


def test_nanoknows_tables(store):
    (model,) = summary_of(store)["models"]
    cells = {
        (row["condition"], row["split"]): (row["count"], row["em"]["value"]) for row in model["nanoknow"]["splits"]
    }
    assert cells["closed_book", "supported"] == cells["irrelevant", "supported"] == (8, 3 / 8)
    assert (cells["closed_book", "unsupported"], cells["corpus_passage", "supported"]) == ((4, 0), (8, 1))
    assert [(row["count"], row["em"]["value"]) for row in model["nanoknow"]["buckets"][:3]] == [
        (5, 0),
        (3, 1),
        (0, None),
    ]
    assert [row["em"]["value"] for row in model["nanoknow"]["distractors"]] == [1, 1, 3 / 8, 1, 1, 1, 3 / 8]
    assert model["shortened"] == 4 * 8 and model["overall"]["confidence"]["verbalised"]["mean"][
        "value"
    ] == pytest.approx(0.8)


def test_what_is_exported_reads_back_the_same(store, folder):
    exported = Path(
        export_nanoknow(load_settings([f"store={store.location}", "export.benchmark=nq", "export.corpus=fineweb-edu"]))
    )
    for file in (folder / "nq").rglob("*.*"):
        assert (exported / file.relative_to(folder / "nq")).read_text() == file.read_text()


def test_figures_and_sheets(store):
    report = Path(store.path("report"))
    assert (report / "figures/distractors.pdf").read_bytes().startswith(b"%PDF")
    with (report / "tables/add_data.csv").open(encoding="utf-8-sig") as file:
        rows = {row["item_id"]: row for row in csv.DictReader(file)}
    assert (
        len(rows) == 9
        and rows["1"]["doc_ids"] == "shard_00001_1|shard_00003_1"
        and rows["1"]["answer"].startswith("'=")
    )


def test_the_page_in_a_browser(store):
    from playwright.sync_api import sync_playwright

    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=browser) as chromium:
        page, problems = chromium.new_page(offline=True), []
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url))
        page.goto(Path(store.path("report/index.html")).as_uri())
        page.fill("#search", "THING2y closed book")
        (row,) = page.locator("#questions details:visible").all()
        row.locator("summary").click()
        assert row.locator("mark:visible").all_inner_texts() == ["Town2x"] and row.inner_text().count(MARKUP) == 2
        assert page.title() == "Recall by exposure" and not problems
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        for medium, width in (("screen", 1280), ("screen", 380), ("print", 680)):
            page.emulate_media(media=medium)
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert len({round(image.bounding_box()["width"]) for image in page.locator(".plots img").all()}) == 1
            # The note after the plots fills their last row.
            grid, note = (page.locator(each).bounding_box() for each in (".plots", ".plots aside"))
            assert note["x"] + note["width"] == pytest.approx(grid["x"] + grid["width"], abs=1)


def test_checkpoints_keep_their_own_shards_and_the_plan_is_what_is_sent(run, folder, server, tmp_path):
    keys = ["answer.protocols=zero_shot,few_shot,chain_of_thought", "answer.confidences=self_consistency,p_true"]
    keys += ["answer.samples=2", "answer.runs=2", "answer.temperature=0.5"]
    run("verify ask", tmp_path, f"items.path={folder / 'nq'}")
    study = Study(load_settings([f"store={tmp_path}", *ON_CPU, *served(server), *keys]))
    planned = plan_answers(study, items_at_hand(study))[-1]["prompts"]
    del server.prompts[:]
    run("answer", tmp_path, *served(server, name="early"), "corpus.first_shards=2", *keys)
    assert len(server.prompts) - 1 == planned and len(set(server.seeds)) == len(server.seeds) > 0
    judged = [*served(server, "score.model"), "score.judge=llm", "report.correct=em"]
    store = run("answer score report", tmp_path, *served(server, name="late"), *judged)
    early, late = (summary := summary_of(store))["models"]
    assert [[row["n"] for row in model["strata"][:4]] for model in (early, late)] == [[8, 16, 0, 0], [4, 1, 4, 3]]
    assert early["variants"][2]["runs"] == {"n": 2, "mean": 0.25, "variance": 0}
    assert late["overall"]["judge"]["value"] == 1 and summary["comparisons"][0]["strata"][-1]["n"] == 12
    del server.prompts[:]
    run("score", tmp_path, *judged)
    assert not server.prompts


@pytest.mark.parametrize(
    ("line", "message"), [("99 Q0 shard_00001_1 1", "no topic has the qid 99"), ("1 Q0", "expected a qid")]
)
def test_bad_qrels(run, folder, tmp_path, line, message):
    copy = shutil.copytree(folder / "nq", tmp_path / "nq")
    next(copy.rglob("qrels*")).write_text(line)
    with pytest.raises(ExposureError, match=f"line 1: {message}"):
        run("verify", tmp_path / "store", f"items.path={copy}")


def test_qrels_do_not_replace_a_count(run, folder, tmp_path):
    store = run("count", tmp_path, f"items.path={folder / 'nq'}")
    (row,) = store.read("stages", where="stage = 'count'").to_pylist()
    store.replace("stages", [row | {"details": json.dumps({"source": "corpus"})}], "stage = 'count'")
    with pytest.raises(ExposureError, match="would replace that"):
        run("count", tmp_path, f"items.path={folder / 'nq'}")


def test_validate_judge(tmp_path):
    said = {"Lincoln": True, "Abraham Lincoln": True, "Not Abraham Lincoln": False, "The rail splitter": True}
    rows = [
        {"question": f"Who {n}?", "answers": ["Abraham Lincoln"], "answer": text, "correct": label}
        for n, (text, label) in enumerate(said.items())
    ]
    found = validate_judge(load_settings(ON_CPU), str(write_lines(tmp_path / "labels.jsonl", rows)))["all"]
    assert [found[name]["accuracy"]["value"] for name in ("judge: trained", "em")] == [0.75, 0.25]


def test_qrels_follow_a_training_order(run, folder, server, tmp_path):
    (order := tmp_path / "order.csv").write_text("shard\nshard_00003\nshard_00000\nshard_00003\nshard_00005\n")
    keys = f"items.path={folder / 'nq'}", f"training.order={order}", "training.reads=4"
    rows = run("run", tmp_path / "store", *keys, *served(server)).read("exposures").to_pylist()
    seen = {row["item_id"]: (row["seen"], row["first_seen"], row["last_seen"]) for row in rows}
    assert [seen[name] for name in "012"] == [(0, None, None), (2, 1, 3), (3, 1, 4)]
