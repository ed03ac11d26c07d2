"""Where downloads and converted models are kept, even if the home folder cannot be written."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("EXPOSURE_CACHE") or _cache_home() / "exposure").resolve() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OSError(
            f"the cache {folder} cannot be written ({error.strerror}); name another with EXPOSURE_CACHE"
        ) from error
    return folder


def avoid_an_unwritable_home() -> None:
    """Moves our cache and those of the libraries to the temporary folder, as a YARN container needs.

    The hub's client and vLLM read these variables when they are imported, so this must be called before that.
    """
    usual = _cache_home()
    if _can_be_written(usual):
        return
    # With no temporary folder either, only the work that needs a cache should fail.
    with suppress(OSError):
        spare = str(_spare_folder())
        # What was put there beforehand, as in an image with a read-only disk, stays in use.
        if os.path.isdir(usual / "huggingface"):
            os.environ.setdefault("HF_HOME", str(usual / "huggingface"))
        if _can_be_written(usual / "exposure"):
            os.environ.setdefault("EXPOSURE_CACHE", str(usual / "exposure"))
        os.environ["XDG_CACHE_HOME"] = spare
        for name in ("TRITON_HOME", "FLASHINFER_WORKSPACE_BASE"):
            os.environ.setdefault(name, spare)


def _cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))


def _can_be_written(folder: Path) -> bool:
    # The tilde stays if the user has no home at all, which is common in containers.
    if folder.parts[:1] == ("~",):
        return False
    nearest = next(each for each in (folder.absolute(), *folder.absolute().parents) if os.path.exists(each))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def _spare_folder() -> Path:
    """All of a user's processes on a host share it, so that each model is fetched once."""
    folder = Path(tempfile.gettempdir(), f"exposure-cache-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    # Jars are run from the cache, so it must not be one that another user made or can write to.
    status = folder.lstat()
    is_ours = folder.is_dir() and status.st_uid == os.getuid() and not status.st_mode & 0o022
    return folder if is_ours else Path(tempfile.mkdtemp(prefix="exposure-cache-"))
