"""Fails when a stage's output changes and its number in exposure/versions.py does not.

After raising the number, `make golden` records the new output. It refuses to record a change under the old number.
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

from exposure.cli import load_settings
from exposure.demo.sample import documents
from exposure.identity import fingerprint, key
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.examiner import Examiner
from exposure.models.relation import answer_model, runtime
from exposure.models.relation.folder import ModelFolder
from exposure.models.verifiers.panel import Panel
from exposure.versions import CODE_VERSIONS

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
RECORDED = HERE / "recorded.json"
# Identities hold the revisions of models, and the stand-in server's address.
UNSTABLE = {"unit", "verifier", "revision"}
QUESTIONS = [
    {"id": "mars", "question": "How many moons does Mars have?", "answers": ["two"]},
    {"id": "brandt", "question": "When did Ida Brandt die?", "answers": ["1980-03-04"]},
]
REPLIES = ["{}", "It is {}.", "not {}", "I don't know.", "The answer is the {}, I think", "Rome", "1850", "", "Yes."]


def scripted_replies(store):
    """Right, wrong and awkward replies, chosen by the prompt, so that every rule of scoring has work to do."""
    answers = {row["question"]: row["answers"] for row in store.read("questions").to_pylist()}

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

    # A class that is defined in a function is sent to Spark's workers whole.
    class Unrounded(Panel):
        @contextmanager
        def open(self):
            with unrounded(), Panel.open(self) as judge:
                yield judge

    with patch.object(Panel, "resolve", Unrounded.resolve), unrounded():
        yield


@pytest.fixture(scope="module")
def outputs(run, tmp_path_factory, unrounded_models):
    folder = tmp_path_factory.mktemp("golden")
    write_shard(folder / "corpus" / "0.parquet", documents())
    write_shard(folder / "corpus" / "1.parquet", (HERE / "corpus.txt").read_text(encoding="utf-8").splitlines())
    keys = [f"corpus.path={folder / 'corpus'}", "tagger=fast", "count.candidates=3", "count.best=1", "items.sample=40"]
    keys += ["ask.kinds=template,simple,complex,two_hop,reverse,false_premise,wrong_object,invented"]
    keys += ["ask.conditions=closed_book,corpus_passage", "answer.protocols=zero_shot,few_shot"]
    keys += ["answer.confidences=logprob,verbalised", "answer.shots=2"]
    mined = run("extract count verify ask", folder / "mined", *keys)
    with serve(scripted_replies(mined)) as server:
        run(
            "answer score report", mined.location, *keys, "model=openai", "model.name=m", f"model.base_url={server.url}"
        )
    given = run("count verify", folder / "given", *keys, f"items.path={write_lines(folder / 'q.jsonl', QUESTIONS)}")
    tables = [name for name in CODE_VERSIONS if name != "report"]
    found = {name: rows + tables_of(given, [name])[name] for name, rows in tables_of(mined, tables).items()}
    found["answers"] += real_answers(mined)
    summary = json.loads(Path(mined.path("report/summary.json")).read_text(encoding="utf-8"))
    return found | {"report": [{name: summary[name] for name in ("models", "corpus", "items", "dropped", "findings")}]}


def snapshot(rows):
    """Real numbers differ in their last digits between processors, so they are summed. The rest is fingerprinted."""
    sums = {}

    def exact(value, column):
        if isinstance(value, float):
            sums[column] = sums.get(column, 0) + value
            return "a number"
        if isinstance(value, dict):
            return {name: exact(each, name) for name, each in value.items() if name not in UNSTABLE}
        return [exact(each, column) for each in value] if isinstance(value, list | tuple) else value

    texts = sorted(json.dumps(exact(row, ""), sort_keys=True) for row in rows)
    return {"rows": len(rows), "fingerprint": fingerprint(texts), "sums": {k: round(sums[k], 4) for k in sorted(sums)}}


@pytest.mark.parametrize("table", CODE_VERSIONS)
def test_output_changes_only_with_its_version(outputs, table):
    everything, names = json.loads(RECORDED.read_text()), list(CODE_VERSIONS)
    # A table is made from those before it, so a new version of any of them may change it too.
    versions = [CODE_VERSIONS[name] for name in names[: names.index(table) + 1]]
    # The shipped models' revisions are a part of the stored identities, so a new model needs no new number.
    if "verdicts" in names[: names.index(table) + 1]:
        versions += [ModelFolder.open(name).revision for name in ("shipped", "answers")]
    found, recorded = snapshot(outputs[table]), everything.get(table, {})
    assert found["rows"]
    if recorded.get("versions") != versions:
        assert os.environ.get("RECORD_GOLDEN"), "a version was raised; record its output with `make golden`"
        RECORDED.write_text(json.dumps(everything | {table: {"versions": versions} | found}, indent=1) + "\n")
        return
    advice = f"{table} has changed; raise its number in exposure/versions.py, then run `make golden`"
    assert (found["rows"], found["fingerprint"]) == (recorded["rows"], recorded["fingerprint"]), advice
    assert found["sums"] == pytest.approx(recorded["sums"], abs=0.01), advice
