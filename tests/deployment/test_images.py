"""The images are not built in the tests, so what they must share is read from their files."""

import re

from machines import CHECKOUT


def test_a_driver_of_one_image_can_use_executors_of_the_other():
    cpu, gpu = ((CHECKOUT / "docker" / f"{name}.Dockerfile").read_text() for name in ("cpu", "gpu"))
    pythons = [re.findall(r"^FROM python:(\d+\.\d+)", each, re.MULTILINE) for each in (cpu, gpu)]
    assert pythons[0] and pythons[0] == pythons[1]
    assert all("--constraints /opt/exposure/requirements.lock" in each for each in (cpu, gpu))
