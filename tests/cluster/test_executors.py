"""Executors as Spark's event log tells of them. tests/deployment/test_cluster.py has real ones."""

import json
from types import SimpleNamespace

import pytest
from pyspark import RDD

from exposure.cluster.executors import Executor, Executors
from exposure.errors import ExposureError

FIRST, SECOND = Executor("one", "0", 4), Executor("two", "1", 4)


def added(executor):
    return "ExecutorAdded", {"Executor ID": executor.id, "Executor Info": {"Host": executor.host, "Total Cores": 4}}


def ended(executor, index, **reason):
    return "TaskEnd", {"Task Info": {"Executor ID": executor.id, "Index": index}, "Task End Reason": reason}


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """Each RDD is its number."""
    monkeypatch.setattr(RDD, "collect", list)
    numbers = iter(range(100))
    rdd = SimpleNamespace(cache=lambda: next(numbers))
    context = SimpleNamespace(master="yarn", parallelize=lambda *_: rdd, union=list)

    def cluster(*events):
        events = [added(FIRST), added(SECOND), *events, ("JobEnd", {})]
        lines = [json.dumps({"Event": f"SparkListener{kind}"} | fields) for kind, fields in events]
        (tmp_path / "app.inprogress").write_text("\n".join([*lines, '{"Event": "half writ']))
        return Executors(context, tmp_path)

    return cluster


def results(executors):
    return {each.host: str(result) for each, result in executors.on_each([FIRST, SECOND], "read {}".format, 5)}


def test_each_job_reads_what_its_executor_has_cached(cluster):
    executors = cluster(ended(SECOND, 0, Reason="Success"), ended(FIRST, 1, Reason="Success"))
    assert executors.alive() == [FIRST, SECOND] and results(executors) == {"one": "read 1", "two": "read 0"}


def test_the_result_of_a_lost_executor_is_not_believed(cluster):
    tasks = [ended(FIRST, 0, Reason="Success"), ended(SECOND, 1, Reason="Success")]
    found = results(cluster(*tasks, ("ExecutorRemoved", {"Executor ID": SECOND.id})))
    assert found == {"one": "read 0", "two": "the executor was lost"}


def test_only_the_host_that_ends_the_first_job_is_blamed(cluster):
    failure = ended(SECOND, 1, Reason="ExceptionFailure", Description="No space left on device")
    found = results(cluster(failure, ended(FIRST, 0, Reason="TaskKilled")))
    assert found.keys() == {"two"} and "No space left on device" in found["two"]


def test_an_executor_that_runs_no_task_is_named(cluster):
    assert results(cluster(ended(FIRST, 0, Reason="Success"))).keys() == {"two"}


def test_a_session_that_writes_no_events_is_refused(tmp_path):
    with pytest.raises(ExposureError, match="only in a new Spark session"):
        Executors(SimpleNamespace(master="yarn"), tmp_path)
