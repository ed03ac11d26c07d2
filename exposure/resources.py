"""Loads the data files under conf/."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml

CONF = files("exposure.conf")


@cache
def load(name: str) -> Any:
    return yaml.load((CONF / name).read_text(encoding="utf-8"), yaml.CSafeLoader)
