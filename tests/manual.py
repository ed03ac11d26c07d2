"""Reads the manual, for the tests that check it or run its code."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def python_block(name, containing):
    [code] = [
        each.content for each in parsed(ROOT / "docs" / name) if each.info == "python" and containing in each.content
    ]
    return code
