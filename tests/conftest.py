import gc
import re

import pytest
from helpers import ON_CPU, QUICK_JVM
from hypothesis import settings

from exposure.cli import load_settings
from exposure.stages.pipeline import run_stage
from exposure.store.tables import Store

_SLOW_THROUGHOUT = re.compile(r"^pytestmark = pytest\.mark\.(slow|cluster|vllm|install)$", re.MULTILINE)
# As in the command line: frequent collections slow the import of large libraries.
gc.set_threshold(100_000)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
# `make test-unit` tries fewer examples of each property than `make test` does.
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=20)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def run():
    """Runs stages in this process, so that all tests share one JVM."""

    def run(stages, store, *overrides):
        for stage in stages.split():
            # A later stage refuses a verifier or judge that the store was not made with.
            usual = [key for key in ON_CPU if stage == "run" or key.startswith(("model=", f"{stage}."))]
            run_stage(stage, load_settings([f"store={store}", *usual, QUICK_JVM, *overrides]))
        return Store(str(store))

    return run


def pytest_sessionfinish():
    """The collections at the end would spend seconds on objects that are about to go with the process."""
    gc.freeze()


def pytest_ignore_collect(collection_path, config):
    """`make test-unit` does not even import the files that are slow throughout, since some of them import torch."""
    if "not slow" in config.option.markexpr and collection_path.match("test_*.py"):
        return bool(_SLOW_THROUGHOUT.search(collection_path.read_text(encoding="utf-8"))) or None
