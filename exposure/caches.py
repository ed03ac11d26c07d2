"""Where downloads and converted models are kept, even if the home folder cannot be written."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock


def cache_folder(name: str) -> Path:
    """Returns a folder of Exposure's own cache, which it creates if need be."""
    avoid_an_unwritable_home()
    folder = Path(os.environ.get("EXPOSURE_CACHE") or _cache_home() / "exposure").resolve() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OSError(
            f"the cache {folder} cannot be written ({error.strerror}); name another with EXPOSURE_CACHE"
        ) from error
    return folder


def made_once(folder: Path, make: Callable[[], object]) -> Path:
    """Calls `make` to fill a folder of the cache, unless some process has finished doing so. Returns the folder."""
    if not (folder / "complete").exists():
        with FileLock(folder.with_suffix(".lock")):
            if not (folder / "complete").exists():
                folder.mkdir(exist_ok=True)
                make()
                (folder / "complete").touch()
    return folder


def hub_cache() -> str:
    """Returns the `cache_dir` to pass in each call to the Hugging Face Hub's client or to transformers."""
    avoid_an_unwritable_home()
    from huggingface_hub.constants import HF_HUB_CACHE

    # The client works out its default when it is imported, which may have been before the cache was moved.
    is_named = any(os.environ.get(name) for name in ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"))
    return HF_HUB_CACHE if is_named else str(_cache_home() / "huggingface" / "hub")


def avoid_an_unwritable_home() -> None:
    """If the home cannot be written, as in a YARN container, moves all caches to the temporary folder.

    Libraries take their folders only from the environment, and some read it when they are imported. So call this before
    importing one that keeps a cache. With a home that can be written, it changes nothing.
    """
    usual = _cache_home()
    if _can_be_written(usual):
        return
    # With no temporary folder either, only the work that needs a cache should fail.
    with suppress(OSError):
        spare = str(_spare_folder())
        # Caches that were filled beforehand, as in an image with a read-only disk, stay in use.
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
    """Returns a temporary cache that a user's processes on this host share, so that each model is fetched once."""
    folder = Path(tempfile.gettempdir(), f"exposure-cache-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    # Jars are run from the cache, so it must not be one that another user made or can write to.
    status = folder.lstat()
    is_ours = folder.is_dir() and status.st_uid == os.getuid() and not status.st_mode & 0o022
    return folder if is_ours else Path(tempfile.mkdtemp(prefix="exposure-cache-"))
