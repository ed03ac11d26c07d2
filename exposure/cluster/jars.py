"""The jars that Spark needs, fetched once into a cache."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from exposure.caches import cache_folder, made_once
from exposure.credentials import redacted
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.progress import say
from exposure.settings import SparkSettings


@dataclass(frozen=True)
class Library:
    name: str
    class_file: str
    """Shows whether a running JVM has the library already."""
    packages: tuple[str, ...]
    excludes: tuple[str, ...] = ()


DELTA = Library("Delta", "io/delta/sql/DeltaSparkSessionExtension.class", ("io.delta:delta-spark_2.12:3.3.3",))

# Models run on ONNX Runtime, so the three other native back ends stay out. Spark NLP's classes still
# refer to TensorFlow's, which the plain API jar supplies.
SPARK_NLP = Library(
    "Spark NLP",
    "com/johnsnowlabs/nlp/DocumentAssembler.class",
    ("com.johnsnowlabs.nlp:spark-nlp_2.12:5.5.3", "org.tensorflow:tensorflow-core-api:0.4.2"),
    tuple(f"com.johnsnowlabs.nlp:{name}_2.12" for name in ("tensorflow-cpu", "jsl-llamacpp-cpu", "jsl-openvino-cpu")),
)

# This version must match that of the Hadoop inside Spark.
S3 = Library("S3", "org/apache/hadoop/fs/s3a/S3AFileSystem.class", ("org.apache.hadoop:hadoop-aws:3.3.4",))


def jars_for(settings: SparkSettings, libraries: Sequence[Library]) -> list[Path]:
    """The files that `spark.jars` names, or else the libraries' jars from the cache."""
    if not settings.jars:
        return [jar for library in libraries for jar in fetch(library, settings.repositories)]
    jars = []
    for path in (Path(name).expanduser().resolve() for name in settings.jars):
        if not path.exists():
            raise ExposureError(f"spark.jars: {path} does not exist")
        jars += sorted(path.glob("*.jar")) if path.is_dir() else [path]
    return jars


def fetch(library: Library, repositories: Sequence[str] = ()) -> list[Path]:
    folder = cache_folder("jars") / fingerprint(library.packages, library.excludes)
    made_once(folder, lambda: _resolve(library, repositories, folder))
    return sorted((folder / "jars").glob("*.jar"))


def _resolve(library: Library, repositories: Sequence[str], folder: Path) -> None:
    """Submits an empty program, which makes Spark's own Ivy resolve the packages."""
    say(f"Fetching the {library.name} jars, once, into {folder}")
    (folder / "empty.py").touch()
    home = os.environ.get("SPARK_HOME") or str(files("pyspark"))
    command = [f"{home}/bin/spark-submit", "--master", "local"]
    command += ["--conf", f"spark.jars.ivy={folder}", "--packages", ",".join(library.packages)]
    if library.excludes:
        command += ["--exclude-packages", ",".join(library.excludes)]
    if repositories:
        command += ["--repositories", ",".join(repositories)]
    environment = os.environ | {"SPARK_HOME": home, "PYSPARK_DRIVER_PYTHON": sys.executable}
    result = subprocess.run([*command, folder / "empty.py"], capture_output=True, text=True, env=environment)
    (folder / "ivy.log").write_text(redacted(result.stdout + result.stderr))
    if result.returncode:
        raise ExposureError(
            f"the {library.name} jars could not be fetched (see {folder / 'ivy.log'}); "
            "name a Maven mirror with spark.repositories, or local files with spark.jars"
        )
