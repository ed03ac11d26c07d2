"""The versions of the libraries that run models, for the checks that our code still agrees with them."""

from importlib.metadata import version

from exposure.errors import ExposureError


def versions_of(*libraries: str) -> str:
    return ", ".join(f"{name} {version(name)}" for name in libraries)


def mismatch(problem: str, libraries: tuple[str, ...], remedy: str) -> ExposureError:
    return ExposureError(
        f"{problem}, so its results would be wrong. Installed are {versions_of('exposure', *libraries)}. "
        f"Install the versions in Exposure's requirements.lock, or {remedy}"
    )
