"""Runs the numbered steps of the tutorial as a user would, and compares what they print with what the page quotes."""

import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from manual import ROOT, parsed

pytestmark = pytest.mark.slow

INTERPRETERS = {"sh": ["bash", "-e", "-c"], "python": [sys.executable, "-c"]}
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def blocks_of_the_steps():
    is_a_step = False
    for previous, token in pairwise(parsed(ROOT / "docs/tutorial.md")):
        if previous.type == "heading_open":
            is_a_step = token.content[0].isdigit()
        elif token.type == "fence" and is_a_step:
            yield token.info, token.content


def is_printed(quote, output):
    """The int8 models round differently on other processors, so figures may differ a little. Small counts may not."""
    words = (r"\s+".join(map(re.escape, re.split(r"\s+", part))) for part in NUMBER.split(quote.strip()))
    expected = pytest.approx([float(each) for each in NUMBER.findall(quote)], rel=0.05, abs=0.06)
    found = re.finditer(f"({NUMBER.pattern})".join(words), output)
    return any([float(each) for each in match.groups()] == expected for match in found)


def test_the_steps_print_what_the_page_quotes(tmp_path):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    output, quotes = "", 0
    for language, text in blocks_of_the_steps():
        if language in INTERPRETERS:
            command = [*INTERPRETERS[language], text]
            done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
            output = done.stdout + done.stderr
            assert done.returncode == 0, output
        elif language == "csv":
            assert set(text.splitlines()) <= set((ROOT / "docs/capitals.csv").read_text().splitlines())
        else:
            assert [line for line in text.splitlines() if line != "…" and not is_printed(line, output)] == [], output
            quotes += 1
    assert quotes >= 5
    assert (tmp_path / "study/report/index.html").is_file()
