"""Fails when a row of a stage's output changes and the stage's number in exposure/versions.py does not.

After raising the number, `make golden` records the new rows. It refuses to record a change under the old number.
"""

import json
import os
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pytest
from fake_server import serve
from helpers import CHAT_MODEL, tables_of, write_lines, write_shard
from pyspark import Broadcast, cloudpickle

from exposure.cli import load_settings
from exposure.demo.sample import documents
from exposure.identity import fingerprint, key
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.relation import answer_model, runtime
from exposure.models.relation.folder import ModelFolder
from exposure.models.verifiers.panel import Panel
from exposure.stages.answer.examiner import Examiner
from exposure.stages.extract.miner import Miner
from exposure.versions import CODE_VERSIONS

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
# Each table, and the number in exposure/versions.py that covers it.
VERSION_OF = {name: name for name in CODE_VERSIONS} | {"band_counts": "counts", "alias_counts": "counts"}
VERSION_OF |= dict.fromkeys(("evidence", "rivals", "group_support"), "support")
# Identities hold the revisions of models, and the stand-in server's address.
UNSTABLE = {"unit", "verifier", "revision", "version", "provenance", "method"}
LONGEST_TEXT = 60
QUESTIONS = [
    {"id": "mars", "question": "How many moons does Mars have?", "answers": ["two"]},
    {"id": "brandt", "question": "When did Ida Brandt die?", "answers": ["1980-03-04"]},
]
FACTS = [
    {"id": "paris", "subject": "France", "relation": "P36", "object": "Paris"},
    {"id": "bremen", "subject": "Ida Brandt", "subject_aliases": ["Brandt"], "relation": "P19", "object": "Bremen"},
    {"id": "hamburg", "subject": "Ida Brandt", "relation": "was born in", "object": "Hamburg"},
]
REPLIES = ["{}", "It is {}.", "not {}", "I don't know.", "The answer is the {}, I think", "Rome", "1850", "", "Yes."]


def lines_of(name):
    return (HERE / name).read_text(encoding="utf-8").splitlines()


def scripted_replies(store):
    """Right, wrong and awkward replies, chosen by the prompt, so that every rule of scoring has work to do."""
    answers = {row["question"]: row["answers"] for row in store.read("questions").sort_by("question_id").to_pylist()}

    def reply(prompt, _):
        asked = max(answers, key=lambda question: (prompt.rfind(question) + len(question)) * (question in prompt))
        if "0 to 100" in prompt:
            return 200, str(key(prompt) % 100)
        return 200, REPLIES[key(prompt) % len(REPLIES)].format(*answers[asked], "nobody")

    return reply


def real_answers(store):
    settings = load_settings(["model=transformers", f"model.name={CHAT_MODEL}", "answer.max_tokens=8"])
    examiner = Examiner(settings.model, resolve_revision(settings.model), settings.answer, 0)
    questions = store.read("questions", where="kind = 'template' AND condition = 'closed_book'").sort_by("question")
    tasks = [row | {"protocol": "zero_shot", "run": 0, "examples": []} for row in questions[:4].to_pylist()]
    with open_engine(settings.model, examiner.revision) as engine:
        return examiner.examine(engine, tasks)


@pytest.fixture(scope="module")
def unrounded_models():
    """Rounding to int8 turns a processor's last digits into a tenth of a log-odds, so the models run in float32."""

    @contextmanager
    def unrounded():
        backend = partial(runtime.TorchBackend, device="cpu")
        with (
            patch.multiple(runtime, Int8Backend=backend, _load=runtime._load.__wrapped__),
            patch.object(answer_model, "_load", answer_model.AnswerModel),
        ):
            yield

    def resolving_unrounded(original):
        def resolve(cls, *arguments, **named):
            # A class that is defined in a function is sent to Spark's workers whole.
            class Unrounded(cls):
                @contextmanager
                def open(self):
                    with unrounded(), cls.open(self) as opened:
                        yield opened

            return original.__func__(Unrounded, *arguments, **named)

        return classmethod(resolve)

    def dump_with_its_class(broadcast, value, file):
        with file:
            cloudpickle.dump(value, file)

    with (
        patch.object(Panel, "resolve", resolving_unrounded(Panel.resolve)),
        patch.object(Miner, "resolve", resolving_unrounded(Miner.resolve)),
        patch.object(Broadcast, "dump", dump_with_its_class),
        unrounded(),
    ):
        yield


@pytest.fixture(scope="module")
def outputs(run, tmp_path_factory, unrounded_models):
    """The rows of each table, from four studies that together take every default and most other ways."""
    folder = tmp_path_factory.mktemp("golden")
    for shard, texts in enumerate((documents(), lines_of("corpus.txt"))):
        write_shard(folder / "en" / f"{shard}.parquet", texts, dump=[f"crawl {n % 2}" for n in range(len(texts))])
    write_shard(folder / "de" / "0.parquet", lines_of("corpus_de.txt"))
    (folder / "items").mkdir()
    write_lines(folder / "items" / "questions.jsonl", QUESTIONS)
    write_lines(folder / "items" / "facts.jsonl", FACTS)
    (folder / "order.csv").write_text("shard\n1\n0\n1\n")

    def whole(name, first_stages, keys, models=((),)):
        store = run(f"{first_stages} verify ask", folder / name, *keys)
        with serve(scripted_replies(store)) as server:
            for own in models:
                run(
                    "answer", folder / name, *keys, "model=openai", "model.name=m", f"model.base_url={server.url}", *own
                )
        return run("score report", folder / name, *keys)

    english = [f"corpus.path={folder / 'en'}", "count.candidates=3", "count.best=1"]
    of_mined = ["tagger.runtime=onnx", "items.sample=24", "answer.shots=2", "answer.confidences=logprob,verbalised"]
    of_mined += ["ask.kinds=template,simple,complex,two_hop,reverse,false_premise,wrong_object,invented"]
    of_mined += ["ask.conditions=closed_book,corpus_passage", "answer.protocols=zero_shot,few_shot"]
    of_given = [f"items.path={folder / 'items'}", "corpus.group_by=dump", "report.min_n=1"]
    of_german = [f"corpus.path={folder / 'de'}", "language=de", "tagger.runtime=onnx", "report.min_n=1"]
    readers = (
        ["model.label=all"],
        ["model.label=first", "corpus.first_shards=1"],
        ["model.label=checkpoint", f"training.order={folder / 'order.csv'}", "training.reads=2.5"],
    )
    stores = {
        "mined": whole("mined", "extract count", english + of_mined),
        "patterns": run("extract", folder / "patterns", *english, "tagger=fast"),
        "given": whole("given", "count", english + of_given, readers),
        "german": whole("german", "extract count", of_german),
    }
    found = {table: [] for table in VERSION_OF}
    for name, store in stores.items():
        for table, rows in tables_of(store, [each for each in VERSION_OF if each != "report"]).items():
            found[table] += [{"study": name} | row for row in rows]
        if store.has_file("report/summary.json"):
            summary = json.loads(Path(store.path("report/summary.json")).read_text(encoding="utf-8"))
            found["report"] += [{"study": name, part: value} for part, value in summary.items() if part not in UNSTABLE]
    found["answers"] += real_answers(stores["mined"])
    return found


def recordable(value):
    """Leaves out nulls and identities, and shortens long texts, so that the recorded rows can be read in a diff."""
    if isinstance(value, dict):
        return {name: recordable(each) for name, each in value.items() if each is not None and name not in UNSTABLE}
    if isinstance(value, list | tuple):
        return list(map(recordable, value))
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return f"{value[: LONGEST_TEXT // 2]}… {fingerprint(value)[:8]}"
    return round(value, 4) if isinstance(value, float) else value


def apart(row):
    """A row as text without its real numbers, and those numbers, whose last digits differ between processors."""
    numbers = []
    text = json.dumps(json.loads(json.dumps(row, sort_keys=True), parse_float=lambda each: numbers.append(float(each))))
    return text, numbers


@pytest.mark.parametrize("table", VERSION_OF)
def test_rows_change_only_with_their_version(outputs, table):
    names = list(CODE_VERSIONS)
    # A table is made from those before it, so a new version of any of them may change it too.
    versions = [CODE_VERSIONS[name] for name in names[: names.index(VERSION_OF[table]) + 1]]
    # The shipped models' revisions are a part of the stored identities, so a new model needs no new number.
    versions += [ModelFolder.open(name).revision for name in ("masked", "shipped", "answers")]
    file, rows = HERE / "rows" / f"{table}.jsonl", sorted(map(recordable, outputs[table]), key=apart)
    assert rows
    heading, *recorded = map(json.loads, file.read_text(encoding="utf-8").splitlines() if file.exists() else ["{}"])
    if heading != {"versions": versions}:
        assert os.environ.get("RECORD_GOLDEN"), "a version was raised; record its output with `make golden`"
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in [{"versions": versions}, *rows])
        file.write_text("".join(lines), encoding="utf-8")
        return
    advice = f"{table} has changed; raise its number in exposure/versions.py, then run `make golden`"
    for row, expected in zip(map(apart, rows), map(apart, recorded), strict=False):
        assert row == (expected[0], pytest.approx(expected[1], abs=0.002, rel=0.001)), advice
    assert len(rows) == len(recorded), advice
