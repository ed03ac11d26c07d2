"""Starting Spark with Delta, on our own or inside the JVM that spark-submit started."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any, Literal

from pyspark import SparkConf
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from exposure.cluster.jars import Library, jars_for
from exposure.cluster.logs import hush_lost_connections, output_to
from exposure.errors import ExposureError
from exposure.settings import SparkSettings

_DELTA_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension"
_DELTA_CATALOG = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
_DEFAULTS = {
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.parquet.compression.codec": "zstd",
    # Nothing reads them, and each costs a Spark job after a commit.
    "spark.databricks.delta.writeChecksumFile.enabled": "false",
    # Passages are long: the default batches of 10,000 and 4,096 rows would be needlessly large.
    "spark.sql.execution.arrow.maxRecordsPerBatch": "2048",
    "spark.sql.parquet.columnarReaderBatchSize": "1024",
}
_LOCAL_DEFAULTS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.sql.shuffle.partitions": str(2 * (os.cpu_count() or 1)),
}
JobSize = Literal["small", "medium", "large"]
"""Only a job with a local store, in a process that ends with the job, may be called small or medium."""
# Only in a large job does the JVM's optimising compiler pay for itself. The first option leaves it out. It also picks
# the simplest garbage collector, and unlike naming one, it gives way to a collector that the user names.
_QUICK_JVM = {"spark.driver.defaultJavaOptions": "-XX:+NeverActAsServerClassMachine -XX:ReservedCodeCacheSize=256m"}
# A small job ends before Spark's generated code has paid for itself, too.
_SMALL_JOB_DEFAULTS = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.shuffle.partitions": str(os.cpu_count() or 1),
}

# Spark 3.5's Arrow library does not work on Java 21 and later.
_JAVA_VERSIONS = range(8, 21)
_JAVA_ADVICE = "install Java 17 (Debian: apt install openjdk-17-jre-headless) and point JAVA_HOME at it"

# Secret keys are not passed on, because Spark prints the executors' settings in its logs.
_FOR_EXECUTORS = ("AWS_ENDPOINT_URL", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_EC2_METADATA_DISABLED", "HF_ENDPOINT")


def is_running() -> bool:
    try:
        SparkSession.active()
    except PySparkRuntimeError:
        return False
    return True


def master_of(settings: SparkSettings, submitted: bool) -> str:
    """The master that `start` would use. It is found without starting a session, which would claim executors."""
    if given := dict(_flatten(settings.conf)).get("spark.master"):
        return given
    if not submitted:
        return settings.master or "local[*]"
    return _submitted_conf().get("spark.master") or "local[*]"


def start(
    settings: SparkSettings, libraries: Sequence[Library], submitted: bool, log: Path, size: JobSize = "large"
) -> SparkSession:
    """Starts Spark with the jars of `libraries`, or returns the session that is running.

    `submitted` says that spark-submit has started the JVM. Whatever the JVM prints goes to the file `log`.
    """
    given = dict(_flatten(settings.conf))
    if submitted:
        jvm = _submitted_jvm()
        _send_log_to(jvm, log)
        loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
        jars = jars_for(settings, [each for each in libraries if loader.getResource(each.class_file) is None])
        # The JVM is running, so it is too late for spark.jars to reach the driver's class path.
        for jar in jars:
            loader.addURL(jvm.java.io.File(str(jar)).toURI().toURL())
        conf = _submitted_conf()
    else:
        require_java()
        jars = jars_for(settings, libraries)
        conf = SparkConf().setMaster(settings.master or "local[*]").setAppName("exposure")
        conf.set("spark.driver.memory", settings.driver_memory)
    conf.setAll(list(given.items()))
    is_local = (conf.get("spark.master") or "local").startswith("local")
    defaults = _DEFAULTS | _s3_defaults() | (_LOCAL_DEFAULTS if is_local else {})
    if size != "large" and is_local and not submitted:
        defaults |= _QUICK_JVM | (_SMALL_JOB_DEFAULTS if size == "small" else {})
    else:
        _extend(conf, "spark.sql.extensions", [_DELTA_EXTENSION])
        defaults |= {"spark.sql.catalog.spark_catalog": _DELTA_CATALOG}
    _extend(conf, "spark.jars", [jar.as_uri() for jar in jars])
    for name, value in defaults.items():
        conf.setIfMissing(name, value)
    if is_local:
        os.environ["PYSPARK_PYTHON"] = sys.executable
    else:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    on_interrupt = signal.getsignal(signal.SIGINT)
    with output_to(log):
        spark = SparkSession.builder.config(conf=conf).getOrCreate()
    # PySpark's own handler calls into the JVM, which the same Ctrl-C has stopped, and so fails with another error.
    if current_thread() is main_thread():
        signal.signal(signal.SIGINT, on_interrupt)
    hush_lost_connections()
    return spark


@cache
def _submitted_jvm() -> Any:
    """Under spark-submit this launches nothing, and only connects to the JVM that started this process."""
    return launch_gateway().jvm


def _submitted_conf() -> SparkConf:
    """The settings of spark-submit, which it leaves in the JVM's system properties."""
    system = _submitted_jvm().java.lang.System
    names = [name for name in system.getProperties().stringPropertyNames() if name.startswith("spark.")]
    return SparkConf().setAll([(name, system.getProperty(name)) for name in names])


def _extend(conf: SparkConf, name: str, values: Sequence[str]) -> None:
    present = [value for value in (conf.get(name) or "").split(",") if value]
    conf.set(name, ",".join(dict.fromkeys([*present, *values])))


def _flatten(conf: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in conf.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", str(value).lower() if isinstance(value, bool) else str(value)


def _send_log_to(jvm: Any, log: Path) -> None:
    system = jvm.java.lang.System
    system.setProperty("exposure.log", str(log))
    # Python workers print through the JVM's standard error.
    system.setErr(jvm.java.io.PrintStream(jvm.java.io.FileOutputStream(str(log), True), True))
    configuration = Path(str(files("exposure.conf") / "log4j2.properties"))
    jvm.org.apache.logging.log4j.core.config.Configurator.reconfigure(jvm.java.net.URI(configuration.as_uri()))


def require_java() -> None:
    """Says what is wrong with this machine's Java, before Spark fails in its own words."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(Path(home, "bin", "java") if home else "java")
    if java is None:
        raise ExposureError(f"Java was not found {f'in JAVA_HOME={home}' if home else 'on PATH'}; {_JAVA_ADVICE}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', banner)
    if version is None:
        raise ExposureError(f"{java} is not a working Java; {_JAVA_ADVICE}")
    if int(version[1]) not in _JAVA_VERSIONS:
        raise ExposureError(f"Spark 3.5 does not run on Java {version[1]}; {_JAVA_ADVICE}")


def _s3_defaults() -> dict[str, str]:
    """Points Spark at the S3 that fsspec and delta-rs find in the environment."""
    found = {f"spark.executorEnv.{name}": os.environ[name] for name in _FOR_EXECUTORS if name in os.environ}
    s3a = {"aws.credentials.provider": "com.amazonaws.auth.DefaultAWSCredentialsProviderChain"}
    if endpoint := os.environ.get("AWS_ENDPOINT_URL"):
        s3a |= {"endpoint": endpoint, "path.style.access": "true"}
    if region := os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"):
        s3a["endpoint.region"] = region
    return found | {f"spark.hadoop.fs.s3a.{name}": value for name, value in s3a.items()}
