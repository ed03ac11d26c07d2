"""Finding GPUs without importing torch, which is slow and would claim one."""

import os
import shutil
import subprocess


def visible_gpus() -> list[str]:
    """Device ids in the form that CUDA_VISIBLE_DEVICES takes."""
    if shutil.which("nvidia-smi") is None:
        return []
    command = ["nvidia-smi", "--query-gpu=index", "--format=csv,noheader"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        return []
    allowed = os.environ.get("CUDA_VISIBLE_DEVICES")
    if allowed is None:
        return result.stdout.split()
    return [device for device in allowed.replace(",", " ").split() if device != "-1"]
