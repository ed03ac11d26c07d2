import shutil

import pytest
from fake_server import serve
from viewed import make_inputs


@pytest.fixture(scope="session")
def finished(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("view")
    keys = make_inputs(folder)
    with serve(lambda prompt, key: (200, "Leeds <b>it is</b>")) as server:
        run("count verify ask", folder / "store", *keys)
        run("answer score report", folder / "store", "model=openai", "model.name=m", f"model.base_url={server.url}")
    return folder / "store"


@pytest.fixture
def store(finished, tmp_path):
    """The folder of a finished study that the test may change."""
    return shutil.copytree(finished, tmp_path / "store")
