"""However often a stage commits, it loads one engine for each of Spark's two cores, and ends them when it ends."""

import shutil
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import counted_engine
import psutil
import pytest
from helpers import QUICK_JVM, tables_of, write_lines, write_shard
from pyspark.sql import SparkSession

from exposure import registry
from exposure.cli import load_settings
from exposure.cluster.gpus import claim_gpus, engines_kept
from exposure.errors import ExposureError
from exposure.models.engines.resident import borrow_engine
from exposure.store.study import Study

pytestmark = pytest.mark.slow

PEOPLE = [f"{first} {last}" for first in ("Ada", "Tom", "Eva") for last in ("Quill", "Reed", "Marsh", "Stone")]
FACTS = [{"id": name, "subject": name, "relation": "P19", "object": "Leeds"} for name in PEOPLE]
SPARK = ["spark.master=local[2]", f"spark.conf.spark.executorEnv.PYTHONPATH={Path(counted_engine.__file__).parent}"]


def stop_spark():
    if session := SparkSession.getActiveSession():
        session.stop()


@pytest.fixture(scope="module")
def folder(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("loads")
    for shard in range(2):
        texts = [f"{name} was born in Leeds in {1900 + shard}{'.' * row}" for name in PEOPLE for row in range(1, 3)]
        texts += [f"We thank Ada Quill. It rained for {row} days. The bus to Leeds is late." for row in range(40)]
        write_shard(folder / "corpus" / f"{shard}.parquet", texts)
    write_lines(folder / "items.jsonl", FACTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry.ENGINES, *counted_engine.ENTRY)
        # Only a new context gives its workers the path to the engine.
        stop_spark()
        yield folder
        stop_spark()


def counted(group, log, *more):
    return [*SPARK, f"{group}=counted", f"{group}.log={log}", *(f"{group}.{key}" for key in more)]


def assert_loaded_once_for_each_core(log):
    events = Counter(log.read_text().split())
    assert 1 <= events["load"] == events["close"] <= 2


@pytest.fixture(scope="module")
def verified(run, folder):
    keys = [f"corpus.path={folder / 'corpus'}", f"items.path={folder / 'items.jsonl'}", "count.candidates=4"]
    model = counted("verify.model", folder / "verify.log", "commit_every=16")
    return run("count verify ask", folder / "store", *keys, "verify.verifiers=llm", "verify.rounds=2", *model)


def appends(store, table):
    return sum(each["operation"] == "WRITE" for each in store.open(table).history())


def test_the_verifier_stays_through_commits_and_rounds(verified, folder):
    assert appends(verified, "verdicts") >= 3 and 1.0 in verified.read("evidence")["supported"].to_pylist()
    assert_loaded_once_for_each_core(folder / "verify.log")


def test_the_extractor_stays_through_commits(run, folder, tmp_path):
    keys = [f"corpus.path={folder / 'corpus'}", "tagger=fast", "extract.commit_mb_per_core=0.00001"]
    model = counted("extract.model", tmp_path / "log")
    store = run("extract", tmp_path / "store", *keys, "extract.extractors=[patterns,llm]", *model)
    assert appends(store, "mentions") == 2 and "llm" in store.read("mentions")["extractors"][0].as_py()
    assert_loaded_once_for_each_core(tmp_path / "log")


def test_executors_write_the_answers_of_a_local_run(run, verified, tmp_path):
    stores = {}
    for runner in ("spark", "local"):
        copy, log = shutil.copytree(verified.folder, tmp_path / runner), tmp_path / f"{runner}.log"
        keys = [f"answer.runner={runner}", "answer.confidences=p_true", *counted("model", log, "commit_every=2")]
        stores[runner] = run("answer", copy, *keys)
        assert_loaded_once_for_each_core(log)
    assert appends(stores["spark"], "answers") == 3 and stores["spark"].count("answers") == len(FACTS)
    assert tables_of(stores["spark"], ["answers"]) == tables_of(stores["local"], ["answers"])


@pytest.mark.parametrize(("name", "message"), [("missing", "^there is no such model"), ("crashing", "has stopped")])
def test_an_engine_that_fails_is_one_line_and_changes_no_table(run, verified, tmp_path, name, message):
    with pytest.raises(ExposureError, match=message):
        run("answer", verified.location, "answer.runner=spark", *counted("model", tmp_path / "log", f"name={name}"))
    assert not verified.count("models") and not verified.count("answers")


@pytest.mark.parametrize("how", ["is killed", "ends"])
def test_an_engine_does_not_outlive_the_daemon_of_its_executor(folder, tmp_path, how):
    study = Study(load_settings([f"store={tmp_path}", QUICK_JVM, *counted("model", tmp_path / "log")]))
    model = study.settings.model

    def load(_):
        claim_gpus(model)
        with borrow_engine(model, "1"):
            return psutil.Process().ppid(), psutil.Process().children()[0].pid

    with engines_kept(study.spark, model):
        daemon, engine = map(psutil.Process, study.spark.sparkContext.range(1, numSlices=1).map(load).collect()[0])
        assert "exposure.models.engines.resident" in engine.cmdline()
        daemon.kill() if how == "is killed" else stop_spark()
        with suppress(psutil.NoSuchProcess):
            while engine.status() != psutil.STATUS_ZOMBIE:
                assert time.time() < engine.create_time() + 120
                time.sleep(0.1)
        stop_spark()
