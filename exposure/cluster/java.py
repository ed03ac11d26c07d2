"""Finding a Java that Spark can use, before Spark fails in its own words."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from exposure.errors import ExposureError

# Spark 3.5's Arrow library does not work on Java 21 and later.
_SUPPORTED = range(8, 21)
_ADVICE = "install Java 17 (Debian: apt install openjdk-17-jre-headless) and point JAVA_HOME at it"


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(Path(home, "bin", "java") if home else "java")
    if java is None:
        raise ExposureError(f"Java was not found {f'in JAVA_HOME={home}' if home else 'on PATH'}; {_ADVICE}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', banner)
    if version is None:
        raise ExposureError(f"{java} is not a working Java; {_ADVICE}")
    if int(version[1]) not in _SUPPORTED:
        raise ExposureError(f"Spark 3.5 does not run on Java {version[1]}; {_ADVICE}")
