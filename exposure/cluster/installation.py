"""What is installed on a host, in a form that can be compared with another host's."""

import platform
import re
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, requires, version
from importlib.resources import files
from pathlib import Path

from exposure.errors import ExposureError
from exposure.identity import fingerprint


def installation() -> dict[str, str]:
    """The versions of Exposure and of the libraries that it always needs. Extras may differ between hosts."""
    needed = (re.split(r"[^\w.-]", each)[0] for each in requires("exposure") or () if ";" not in each)
    return {"exposure": f"{version('exposure')} with code {_code()[:8]}"} | {name: _version(name) for name in needed}


def require_the_same(drivers: Mapping[str, str]) -> str:
    own = installation()
    if others := [name for name in drivers if own.get(name) != drivers[name]]:
        raise ExposureError(
            "; ".join(f"{name} is {own.get(name, 'missing')} here and {drivers[name]} on the driver" for name in others)
        )
    return f"Python {platform.python_version()}; Exposure and {len(own) - 1} libraries are the driver's"


def _version(library: str) -> str:
    try:
        # The builds of one release for CPUs and for GPUs differ after the plus sign.
        return version(library).partition("+")[0]
    except PackageNotFoundError:
        return "missing"


def _code() -> str:
    """Two checkouts of different commits have the same version number, so the files themselves are compared."""
    package, conf = Path(str(files("exposure"))), Path(str(files("exposure.conf")))
    sources = {file.relative_to(package): file for file in package.rglob("*.py")}
    # `conf` lies inside the package only when it was installed from a wheel.
    sources = {name: file for name, file in sources.items() if name.parts[0] != "conf"}
    sources |= {file.relative_to(conf): file for file in conf.rglob("*.yaml")}
    return fingerprint({name.as_posix(): file.read_text("utf-8") for name, file in sources.items()})
