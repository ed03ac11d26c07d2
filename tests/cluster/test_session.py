import subprocess
import sys

import pytest
from helpers import write_lines, write_shard

from exposure.store.tables import Store

pytestmark = pytest.mark.slow


def test_a_small_job_takes_the_garbage_collector_that_the_user_names(tmp_path):
    write_shard(tmp_path / "corpus.parquet", ["Lima is the capital of Peru."])
    write_lines(tmp_path / "facts.jsonl", [{"subject": "Peru", "relation": "capital", "object": "Lima"}])
    options = "spark.conf.spark.driver.extraJavaOptions=-XX:+UseG1GC -Xlog:gc:file=gc.log"
    keys = ["corpus.path=corpus.parquet", "items.path=facts.jsonl", "store=study", options]
    subprocess.run([sys.executable, "-m", "exposure", "count", *keys], cwd=tmp_path, check=True)
    assert "Using G1" in (tmp_path / "gc.log").read_text()
    assert Store(str(tmp_path / "study")).read("counts")["lexical_so"].to_pylist() == [1]
