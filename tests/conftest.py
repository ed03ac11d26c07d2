import pytest
from helpers import ON_CPU, QUICK_JVM
from hypothesis import settings

from exposure.cli import load_settings
from exposure.stages.pipeline import run_stage
from exposure.store.tables import Store

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def run():
    """Runs stages in this process, so that all tests share one JVM."""

    def run(stages, store, *overrides):
        for stage in stages.split():
            run_stage(stage, load_settings([f"store={store}", *ON_CPU, QUICK_JVM, *overrides]))
        return Store(str(store))

    return run
