"""A real file system that fills up, in a mount namespace of the test's own."""

import subprocess

import pytest
from helpers import assert_one_clear_line, tables_of
from machines import running

from exposure.store.tables import Store

pytestmark = pytest.mark.cluster

SCRIPT = """
mount -t tmpfs -o size=64m tmpfs disk || exit 9
for size in $SIZES; do
    mount -o remount,size=$size disk
    "$@" 2> full-$size.log && exit 8
done
mount -o remount,size=64m disk
"$@" && cp -r disk/store roomy
"""


def test_a_full_disk_is_one_line_and_resumes(work, installed, corpus, keys, undisturbed):
    isolated = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*isolated, "mount", "-t", "tmpfs", "tmpfs", work], capture_output=True).returncode:
        pytest.skip("this user may not mount a file system")
    (work / "disk").mkdir()
    sizes = ["40k", "300k"]
    command = [*isolated, "bash", "-c", SCRIPT, "-", work / "env/bin/exposure", "run", f"corpus.path={corpus}"]
    with running(
        [*command, "store=disk/store", *keys], work / "full.log", installed | {"SIZES": " ".join(sizes)}
    ) as shell:
        assert shell.wait(900) == 0, (work / "full.log").read_text()
    for size in sizes:
        assert_one_clear_line((work / f"full-{size}.log").read_text(), "is full", "resume")
    assert tables_of(Store(str(work / "roomy"))) == undisturbed
