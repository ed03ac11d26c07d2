import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import tables_of
from machines import CHECKOUT, free_ports, install, is_listening, running, s3_server, wait_until

from exposure.demo.sample import write_corpus
from exposure.store.tables import Store


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("deployment")


@pytest.fixture(scope="session")
def s3(work):
    (work / "s3").mkdir()
    with s3_server(work / "s3") as variables, pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        import s3fs

        filesystem = s3fs.S3FileSystem(use_listings_cache=False)
        filesystem.mkdir("bucket")
        yield SimpleNamespace(variables=variables, files=filesystem)


@pytest.fixture(scope="session")
def installed(work):
    return install(work / "env")


@pytest.fixture(scope="session")
def model_server(work):
    """A stand-in that answers at once and always the same, as a process that can be killed."""
    (port,) = free_ports(1)
    log = work / "prompts.log"
    command = [sys.executable, CHECKOUT / "tests" / "fake_server.py", port]
    server = SimpleNamespace(log=log, url=f"http://127.0.0.1:{port}/v1")

    def start():
        server.context = running(command, log, os.environ)
        server.process = server.context.__enter__()
        wait_until(lambda: is_listening(port))

    server.start = start
    start()
    yield server
    server.context.__exit__(None, None, None)


@pytest.fixture(scope="session")
def corpus():
    return Path(write_corpus())


@pytest.fixture(scope="session")
def keys(model_server):
    """Commits are small, so that a kill can fall between two of them."""
    models = ["tagger=fast", "score.judge=rules", "model=openai", "model.name=m"]
    server = [f"model.base_url={model_server.url}", "model.retries=0", "model.commit_every=8"]
    return [*models, *server, "extract.commit_mb_per_core=0.002", "count.commit_mb_per_core=0.002"]


@pytest.fixture(scope="session")
def undisturbed(work, installed, corpus, keys):
    """The tables of one run on `local[*]`."""
    command = [work / "env" / "bin" / "exposure", "demo", "store=undisturbed", f"corpus.path={corpus}", *keys]
    result = subprocess.run(command, cwd=work, env=installed, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "Recall by exposure" in (work / "undisturbed" / "report" / "index.html").read_text()
    tables = tables_of(Store(str(work / "undisturbed")))
    assert len(tables["scores"]) >= 40
    return tables
