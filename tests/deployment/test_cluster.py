"""A master, two workers, a driver and S3 as separate hosts, with Exposure installed from a wheel."""

import re
import shutil
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from fake_gpus import CARD, install_gpus
from helpers import assert_one_clear_line, tables_of
from hosts import network
from huggingface_hub.constants import HF_HOME
from machines import CHECKOUT, ENTRYPOINT, KEYS, free_ports, s3_command, wait_until

from exposure.caches import cache_folder
from exposure.cluster import jars
from exposure.models.relation.runtime import load_relation_model
from exposure.store.tables import Store

pytestmark = pytest.mark.cluster

CORPUS = "s3://bucket/my corpus"
SPARK = {
    "ui.enabled": "false",
    "sql.shuffle.partitions": 2,
    "databricks.delta.snapshotPartitions": 1,
    # Work starts only when both workers have an executor.
    "cores.max": 2,
    "scheduler.minRegisteredResourcesRatio": 1,
    "scheduler.maxRegisteredResourcesWaitingTime": "120s",
}
# Python runs this at its start. It holds a task of `count` once that has begun to read its shard.
HOLD_A_SCAN = """
import pathlib, sys, time
from fsspec.spec import AbstractBufferedFile

def read(file, *arguments, read=AbstractBufferedFile.read, folder=pathlib.Path(__file__).parent):
    content = read(file, *arguments)
    if "my corpus" in file.path and "exposure.stages.count" in sys.modules:
        (folder / "scanning").touch()
        while not (folder / "go on").exists():
            time.sleep(0.05)
    return content

AbstractBufferedFile.read = read
"""


def on_s3(host, statements):
    result = host.run("python3", "-c", f"import s3fs; s3 = s3fs.S3FileSystem(); {statements}")
    assert result.returncode == 0, result.stderr


def comparable(tables):
    """The identity of an answer covers the host of its server, which is another one here."""
    return tables | {"answers": [row | {"unit": None} for row in tables["answers"]]}


@pytest.fixture(scope="module")
def cluster(work, installed, corpus):
    names = ["storage", "master", "driver", "worker-1", "worker-2"]
    with network(work / "hosts", names, installed) as hosts, ExitStack() as stack:
        storage, master, driver, *workers = hosts.values()
        s3, s3_port, variables = s3_command(storage.folder, storage.address)
        port, page, model_port = free_ports(3)
        url = f"spark://{master.address}:{port}"
        for host in hosts.values():
            # Spark would wait 60 seconds for a silent worker.
            host.environment |= variables | {"SPARK_DAEMON_JAVA_OPTS": "-Dspark.worker.timeout=12"}
        # The hosts have no internet. Only the driver is given the jars, and it sends them to the workers.
        for library in (jars.DELTA, jars.S3):
            jars.fetch(library)
        (cache := driver.folder / "home/.cache/exposure").mkdir(parents=True)
        (cache / "jars").symlink_to(cache_folder("jars"))
        # As in a YARN container, this worker cannot write to its home.
        workers[0].environment["HOME"] = "/dev/null"
        # All hosts read the verifier from a shared folder. It is exported only once, to save time.
        load_relation_model("shipped")
        for host in (driver, *workers):
            host.environment |= {"HF_HOME": HF_HOME, "HF_HUB_OFFLINE": "1"}
        (spare := workers[0].folder / "tmp/exposure-cache-0").mkdir(0o700)
        for folder in (spare / "exposure", workers[1].folder / "home/.cache/exposure"):
            folder.mkdir(parents=True)
            (folder / "relation").symlink_to(cache_folder("relation"))

        stack.enter_context(storage.running(*s3, log="s3.log"))
        model = [sys.executable, CHECKOUT / "tests/fake_server.py", model_port, storage.address]
        stack.enter_context(storage.running(*model, log="model.log"))
        options = ["--host", master.address, "--port", port, "--webui-port", page]
        stack.enter_context(master.running(ENTRYPOINT, "master", *options, log="spark.log"))
        driver.wait_for(master, port)
        processes = [stack.enter_context(worker_on(host, url, page)) for host in workers]
        driver.wait_for(storage, s3_port)
        on_s3(driver, f"s3.mkdir('bucket'); s3.put('{corpus}/', '{CORPUS}/', recursive=True)")
        wait_until(lambda: (master.folder / "spark.log").read_text().count("Registering worker") >= 2)
        submit = ["spark-submit", "--master", url, "--conf", f"spark.driver.host={driver.address}"]
        submit += [word for name, value in SPARK.items() for word in ("--conf", f"spark.{name}={value}")]
        model_url = f"http://{storage.address}:{model_port}/v1"
        yield SimpleNamespace(driver=driver, workers=workers, processes=processes, submit=submit, model_url=model_url)


def worker_on(host, url, page):
    """It offers one GPU, which only a stand-in for nvidia-smi knows."""
    with pytest.MonkeyPatch.context() as patch:
        install_gpus(host.folder, patch, CARD)
    gpu = "-Dspark.worker.resource.gpu"
    host.environment["SPARK_WORKER_OPTS"] = f"{gpu}.amount=1 {gpu}.discoveryScript={CHECKOUT}/docker/find-gpus.sh"
    host.environment["SPARK_WORKER_DIR"] = str(host.folder / "work")
    options = ["--host", host.address, "--cores", 1, "--memory", "1g", "--webui-port", page]
    return host.running(ENTRYPOINT, "worker", url, *options, log="spark.log")


def test_doctor_names_the_broken_host(work, cluster, keys):
    """The driver has no GPU and no vLLM. The broken worker has a wrong key, an old library and no vLLM."""
    (model := work / "model").mkdir()
    (model / "config.json").write_text("{}")
    (model / "model.safetensors").write_bytes(bytes(8))
    sound, broken = (host.folder / "site" for host in cluster.workers)
    (sound / "vllm").mkdir()
    (broken / "sitecustomize.py").write_text("import os; os.environ['AWS_SECRET_ACCESS_KEY'] = 'an-expired-secret'")
    (broken / "wordfreq-1.0.dist-info").mkdir()
    (broken / "wordfreq-1.0.dist-info/METADATA").write_text("Name: wordfreq\nVersion: 1.0\n")
    keys = [f"corpus.path={CORPUS}", "store=s3://bucket/checked", *(each for each in keys if "model" not in each)]
    keys += ["verify.questions=match", "model=vllm", f"model.name={model}", "model.engines=2"]
    gpus = [word for each in ("executor", "task") for word in ("--conf", f"spark.{each}.resource.gpu.amount=1")]
    try:
        result = cluster.driver.run(*cluster.submit, *gpus, CHECKOUT / "jobs/doctor.py", "--deep", *keys)
    finally:
        for site in (sound, broken):
            shutil.rmtree(site)
            site.mkdir()
    # spark-submit joins the two streams of a Python program.
    output, (first, second) = result.stdout, (host.address for host in cluster.workers)
    assert result.returncode == 1 and not re.search(r"Traceback|\tat \w", output + result.stderr), output
    assert_one_clear_line(output, second)
    failed = dict(re.findall(rf"^FAILED +(\w+) of .*?{second}\)?: (.*)", output, re.MULTILINE))
    assert failed.keys() == {"versions", "corpus", "store", "model"} and output.count("FAILED") == len(failed), output
    assert "wordfreq is 1.0 here" in failed["versions"] and "vLLM is not installed" in failed["model"]
    assert re.search(rf"^ok .*{first}.*: passed 10 checks.*worker-1/tmp/exposure-cache.*RTX", output, re.MULTILINE)
    on_s3(cluster.driver, "left = s3.glob('bucket/checked/**/*'); assert not left, left")


# This test comes last, because the worker does not come back.
def test_a_run_that_loses_a_worker_during_a_scan_equals_a_local_run(work, cluster, keys, undisturbed):
    driver, lost = cluster.driver, cluster.workers[1]
    (lost.folder / "site/sitecustomize.py").write_text(HOLD_A_SCAN)
    keys = [f"corpus.path={CORPUS}", "store=s3://bucket/study", "answer.runner=spark", *keys]
    keys += ["extract.commit_mb_per_core=1", "count.commit_mb_per_core=1", "model.commit_every=100"]
    keys += [f"model.base_url={cluster.model_url}"]
    log = driver.folder / "run.log"
    with driver.running(*cluster.submit, CHECKOUT / "jobs/run.py", *keys, log=log.name) as run:
        wait_until(lambda: run.poll() is not None or (lost.folder / "site/scanning").exists(), 400)
        assert run.poll() is None, log.read_text()
        lost.cut_off(cluster.processes[1])
        (lost.folder / "site/go on").touch()
        second = cluster.workers[0].run("exposure", "ask", *keys)
        assert_one_clear_line(second.stderr, "another run is using the store")
        assert run.wait(600) == 0, log.read_text()
    spark_log = "".join(file.read_text() for file in driver.folder.glob("tmp/exposure-*/spark.log"))
    assert re.search(rf"Lost executor \d+ on {lost.address}: .*heartbeat", spark_log)

    def copy_of_the_store(name):
        on_s3(driver, f"s3.get('bucket/study/', '{name}/', recursive=True)")
        return driver.folder / name

    expected = comparable(undisturbed)
    assert comparable(tables_of(Store(str(copy_of_the_store("finished"))))) == expected
    driver.run("exposure", "compact", *keys).check_returncode()
    compacted = copy_of_the_store("compacted")
    assert comparable(tables_of(Store(str(compacted)))) == expected
    assert len(list(compacted.glob("stages/*.parquet"))) == 1
    logs = [file for pattern in ("*.log", "stderr") for file in (work / "hosts").rglob(pattern)]
    written = [file for file in (*logs, *(driver.folder / "finished").rglob("*")) if file.is_file()]
    written = [file for file in written if not file.is_relative_to(work / "hosts/storage")]
    assert not [file for file in written for key in KEYS.values() if key.encode() in file.read_bytes()]
