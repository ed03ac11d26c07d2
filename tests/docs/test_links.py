"""Whatever the manual and the model cards point to exists."""

import re
from itertools import pairwise

import pytest
from manual import ROOT, parsed

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("exposure/**/README.md"))]
# Names in capitals, such as CODE, stand for whatever the reader chooses.
OWN_PATH = re.compile(r"(benchmarks|conf|controlled_study|docker|exposure|jobs|tests|training)/[a-z0-9_./]*")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def inline(page):
    return [child for token in parsed(page) for child in token.children or ()]


def anchors(page):
    """As GitHub derives them from the headings."""
    titles = [text.content for mark, text in pairwise(parsed(page)) if mark.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_relative_links_and_their_anchors_resolve(page):
    broken = []
    for token in inline(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(link)
    assert broken == []


@each_page
def test_the_files_of_the_repository_that_it_names_exist(page):
    named = [token.content for token in inline(page) if token.type == "code_inline"]
    assert [path for path in named if OWN_PATH.fullmatch(path) and not (ROOT / path).exists()] == []


def test_every_page_that_the_code_names_exists():
    folders = ("benchmarks", "conf", "controlled_study", "docker", "exposure", "jobs", "notebooks", "tests", "training")
    kinds = (".py", ".md", ".yaml", ".html", ".ipynb", ".sh")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in kinds]
    missing = [
        f"{file.relative_to(ROOT)} names {page}"
        for file in [ROOT / "Makefile", ROOT / "CHANGELOG.md", *files]
        for page in re.findall(r"docs/[\w-]+\.md", file.read_text(encoding="utf-8"))
        if not (ROOT / page).exists()
    ]
    assert missing == []
