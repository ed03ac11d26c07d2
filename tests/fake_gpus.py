"""A stand-in for `nvidia-smi`, which gives the columns that it is asked for."""

import os
import sys

_SCRIPT = """#!{python} -S
import sys
fields = sys.argv[1].removeprefix("--query-gpu=").split(",")
print("WARNING: infoROM is corrupted at gpu 0000:00:04.0")
for index, (total, free) in enumerate({cards!r}):
    card = {{"index": index, "uuid": f"GPU-{{index}}abc", "memory.total": total, "memory.free": free, "name": "RTX"}}
    print(*(card[each] for each in fields), sep=", ")
"""
# Total and free MiB of an idle card that is sold as 24 GB.
CARD = 23028, 22700


def install_gpus(folder, monkeypatch, *cards):
    (folder / "bin").mkdir(exist_ok=True)
    (script := folder / "bin" / "nvidia-smi").write_text(_SCRIPT.format(python=sys.executable, cards=cards))
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(script.parent), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
