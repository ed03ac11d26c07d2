"""A small study for the tests of `exposure view`, and two ways to reach it."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from html import unescape

from helpers import write_lines, write_shard

from exposure.cli import load_settings
from exposure.store.tables import Store
from exposure.view.pages import create_app

MARKUP = "<img src=x onerror=alert(1)>"
ITEMS = [
    {"id": "plain", "subject": "Ada Quill", "relation": "P19", "object": "Leeds", "subject_aliases": ["Lady Q"]},
    {"id": "crowded", "subject": "Tom Reed", "relation": "P19", "object": "Derby"},
    {"id": "copied", "subject": "Eva Marsh", "relation": "P19", "object": "Hull"},
    {"id": "it's & never?", "subject": "Bo Nobody", "relation": "P19", "object": "Leeds"},
    {"id": "capital", "subject": "Peru", "relation": "P36", "object": "Lima"},
]


def make_inputs(folder):
    texts = [f"Ada Quill was born in Leeds in {1900 + row}. {MARKUP}" for row in range(3)]
    texts += ["Lady Q was born in Leeds.", "Ada Quill once visited Leeds.", "Lima is the capital of Peru."]
    texts += [f"Tom Reed was born in Derby in {1900 + row}." for row in range(30)]
    texts += [f"We thank Tom Reed. It rained for {row} days. The bus to Derby is late." for row in range(200)]
    texts += [f"Eva Marsh was born in Hull in {1900 + row % 40}." for row in range(90)]
    for shard in range(2):
        write_shard(folder / "corpus" / f"s{shard}.parquet", texts[shard::2])
    write_lines(folder / "items.jsonl", ITEMS)
    return [f"corpus.path={folder / 'corpus'}", f"items.path={folder / 'items.jsonl'}", "count.candidates=8"]


def support_in(folder):
    return {row["item_id"]: row for row in Store(str(folder)).read("support").to_pylist()}


def client_of(folder):
    """Asks the pages without a server. Their addresses start with /s/."""
    return create_app(load_settings([f"store={folder}"]), "s").test_client()


def forms_in(page, *names):
    """The hidden fields of each form in the page that has fields of these names."""
    forms = re.findall(r"<form.*?</form>", page.text, re.DOTALL)
    fields = (dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)) for form in forms)
    return [{name: unescape(value) for name, value in own.items()} for own in fields if set(names) <= set(own)]


@contextmanager
def viewing(folder):
    """Yields the address that `exposure view` prints, and its process. It is given no Java."""
    command = [sys.executable, "-m", "exposure", "view", f"store={folder}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=_without_java()) as process:
        try:
            yield process.stdout.readline().strip(), process
        finally:
            process.kill()


def _without_java():
    return os.environ | {"PATH": "", "JAVA_HOME": "/nowhere"}
