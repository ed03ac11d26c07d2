import ctypes
import os
import signal
import subprocess
import sys
import time

import pytest
from helpers import write_lines, write_shard

from exposure.cli.interrupts import Interrupts
from exposure.store.tables import Store


def test_ctrl_c_inside_a_callback_from_c_is_not_lost(capsys):
    with pytest.raises(SystemExit, match="130"), Interrupts():
        ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
        time.sleep(5)
    assert capsys.readouterr().err == "Stopped. Run the same command to resume.\n"


@pytest.mark.slow
def test_ctrl_c_during_a_scan_says_how_to_resume_and_resuming_works(tmp_path):
    write_shard(tmp_path / "corpus.parquet", ["Lima is the capital of Peru."] * 10)
    write_lines(tmp_path / "facts.jsonl", [{"subject": "Peru", "relation": "capital", "object": "Lima"}])
    exposure = [sys.executable, "-m", "exposure"]
    command = [*exposure, "count", "corpus.path=corpus.parquet", "items.path=facts.jsonl", "store=my study"]
    # A terminal signals the whole process group, so Spark's JVM gets the Ctrl-C too.
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "my study" / "item_sets" / "_delta_log").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=120)[1]
    # Python ends itself by the signal if that came during an `exec` of a string. A shell shows 130 for that too.
    assert process.returncode in (130, -signal.SIGINT) and "Traceback" not in said and "memory" not in said
    assert said.splitlines()[-1].endswith("exposure resume 'store=my study'")
    subprocess.run([*exposure, "resume", f"store={tmp_path / 'my study'}"], cwd=tmp_path.parent, check=True)
    assert Store(str(tmp_path / "my study")).read("counts")["lexical_so"].to_pylist() == [10]
