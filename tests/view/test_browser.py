"""Each screen of `exposure view` in a real Chromium, on a study that real Spark and the real verifier made."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from viewed import MARKUP, support_in, viewing

from exposure.store.tables import Store

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser


@pytest.fixture
def page(chromium, store):
    """Fails the test if a page loads anything from elsewhere, or has a script's error or a dialog."""
    with viewing(store) as (address, _), chromium.new_context(base_url=address) as context:
        problems = []
        context.on("request", lambda each: each.url.startswith((address, "data:")) or problems.append(each.url))
        context.on("console", lambda message: "409" in message.text or problems.append(message.text))
        context.on("dialog", problems.append)
        context.on("weberror", problems.append)
        yield context.new_page()
        assert not problems


def names_in(page):
    page.wait_for_selector("#total")
    return page.locator("#items tbody td:first-child").all_inner_texts()


def test_from_the_report_to_the_items_and_to_one_item(page):
    page.goto("./")
    page.locator("a[href*='stratum=']:visible").first.click()
    assert names_in(page) == ["Bo Nobody"]
    page.goto("./")
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    page.locator("a[href*='relation=']:visible", has_text="capital").first.click()
    assert names_in(page) == ["Peru"]

    page.get_by_text("Often stated but wrong").click()
    assert names_in(page) == ["Eva Marsh", "Tom Reed"]
    page.get_by_role("link", name="Subject or question").click()
    page.get_by_role("link", name="Subject or question").click()
    (shared := page.context.new_page()).goto(page.url)
    assert names_in(shared) == ["Tom Reed", "Eva Marsh"]
    page.get_by_text("Never stated but right").click()
    page.get_by_role("link", name="Bo Nobody").click()
    expect(page.locator("#reasoning")).to_contain_text("No document holds both names")

    page.goto("items")
    page.get_by_label("Search").fill("lady LEEDS")
    page.keyboard.press("Enter")
    expect(page.locator("#total")).to_contain_text("1 item.")
    page.get_by_role("link", name="Ada Quill").click()
    expect(page.locator("h1")).to_have_text("Ada Quill was born in Leeds.")
    expect(page.locator("#reasoning")).to_contain_text("5 documents hold both names. All were read")
    passage = page.locator(".passage", has_text="1901")
    assert passage.locator("mark").all_inner_texts() == ["Ada Quill", "Leeds"] and MARKUP in passage.inner_text()
    assert page.locator(".reply .text").all_inner_texts() == ["Leeds <b>it is</b>"]
    assert page.locator(".reply mark").all_inner_texts() == ["Leeds"]

    page.set_viewport_size({"width": 380, "height": 800})
    for address in ("./", "items", "item?id=crowded", "corrections", "audit?marker=Ann"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 380, address


def test_each_correction_shows_at_once_and_can_be_undone(page, store):
    before = support_in(store)
    page.goto("item?id=plain")
    support, passage = page.locator("#support"), page.locator(".passage", has_text="1901")
    form, reply = page.locator("#forms tr", has_text="Lady Q"), page.locator(".reply")
    expect(support).to_have_text("4")
    passage.get_by_role("button", name="It does not").click()
    expect(support).to_have_text("3")
    form.get_by_role("button", name="Reject").click()
    expect(support).to_have_text("2")
    reply.get_by_role("button", name="It is wrong").click()
    expect(reply.locator(".wrong")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("exposure report")

    page.get_by_role("link", name="Corrections").click()
    expect(page.locator("tbody td.number")).to_have_text(["1", "1", "1"])
    page.get_by_role("link", name="Ada Quill").click()
    for each, expected in ((passage, "3"), (form, "4"), (reply, "4")):
        each.get_by_role("button", name="Undo").click()
        expect(each.get_by_role("button", name="Undo")).to_have_count(0)
        expect(support).to_have_text(expected)
    expect(reply.locator(".right")).to_be_visible()
    assert support_in(store) == before


def test_two_tabs_do_not_overwrite_each_other(page, store):
    tabs = [page, page.context.new_page(), page.context.new_page()]
    for tab in tabs:
        tab.goto("item?id=plain")
    for tab, year in zip(tabs, ("1900", "1901", "1900"), strict=True):
        with tab.expect_navigation():
            tab.locator(".passage", has_text=year).get_by_role("button", name="It does not").click()
    expect(tabs[1].locator("#support")).to_have_text("2")
    expect(tabs[2].get_by_role("alert")).to_contain_text("has changed since the page was loaded")
    assert Store(str(store)).count("corrections") == 2


def test_an_audit_from_the_keyboard_is_blind_and_keeps_people_apart(page, store):
    def press(key, place):
        page.keyboard.press(key)
        expect(page.get_by_text(f"Passage {place} of")).to_be_visible()
        page.wait_for_load_state()

    page.goto("audit")
    page.get_by_label("Your name").fill("Ann")
    press("Enter", 1)
    first = page.locator("#passage").inner_text()
    assert page.locator("#passage mark").count() == 2 and "verifier gave" not in page.content()
    for key, place in (("y", 2), ("n", 3), ("s", 4), ("u", 3)):
        press(key, place)
    page.goto("audit?marker=Bob")
    assert page.locator("#passage").inner_text() == first
    press("n", 2)
    expect(page.locator("#people td")).to_have_text(["Ann", "2", "Bob", "1"])
    assert page.locator("#forecasts tbody tr").count() > 0
    marks = Store(str(store)).read("marks").sort_by("place")
    assert marks["stated"].to_pylist() == [None, False]


def test_while_a_run_holds_the_store_the_page_says_so_and_still_reads(page, store):
    with Store(str(store)).locked():
        page.goto("item?id=plain")
        expect(page.get_by_role("status")).to_contain_text("A run is using this store")
        expect(page.locator("#support")).to_have_text("4")
        expect(page.locator("button:enabled")).to_have_count(0)
    page.reload()
    expect(page.locator("button:disabled")).to_have_count(0)
