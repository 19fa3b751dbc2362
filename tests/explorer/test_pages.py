import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import SAMPLE, read_csv

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
TITLE = read_csv(SAMPLE / "labels.csv")[0]["title"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, site):
    """Fails the test on a script error, or on a request to anywhere else."""
    page = browser.new_page(base_url=site, viewport={"width": 1400, "height": 850})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith((site, "data:")) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def click_on(page, mark):
    box = mark.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_from_a_typed_title_to_the_graph_and_back_by_its_address(page):
    page.goto("/")
    page.get_by_placeholder("Type a title").fill(TITLE.lower()[:-1])
    page.get_by_role("option", name=TITLE).first.click()
    expect(page.locator("h1")).to_contain_text(TITLE)
    names = page.locator(".results .title")
    marks = page.locator(".scatterlayer .point")
    expect(marks).to_have_count(11)
    before = names.all_inner_texts()
    page.get_by_role("slider", name="style").fill("1")
    page.get_by_role("slider", name="tags").fill("0")
    page.get_by_role("slider", name="neighbours").fill("5")
    expect(marks).to_have_count(6)
    expect(page.locator(".results")).to_contain_text("style")
    assert names.all_inner_texts() != before[:5]
    click_on(page, page.locator(".scatterlayer .point[d^='M9.5']").first)
    expect(page).to_have_url(re.compile("expand="))
    page.get_by_label("Colour").select_option("year")
    expect(page.locator(".colorbar")).to_be_visible()
    shown = names.all_inner_texts(), marks.count()
    page.reload()
    expect(marks).to_have_count(shown[1])
    assert names.all_inner_texts() == shown[0]
    assert shown[1] > 6


def test_a_dropped_in_file_has_every_page(page):
    page.goto("/")
    expect(page.locator("h1")).to_contain_text("57 works")
    page.locator("#file").set_input_files(SAMPLE / "subtitles/scene01.srt")
    expect(page.locator(".results .title").first).to_contain_text(TITLE)
    page.get_by_role("link", name="compare", exact=True).first.click()
    expect(page.get_by_role("heading", name="Similarity 1.00")).to_be_visible()
    page.get_by_role("link", name="The work").click()
    expect(page.locator(".scenes li").first).to_contain_text("0:00:")
    page.get_by_role("link", name="On the map").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(57)
    expect(page.locator(".annotation")).to_have_text("scene01")
    click_on(page, page.locator(".scatterlayer .point").last)
    expect(page).to_have_url(re.compile(r"/similar\?id="))


def test_search_with_a_filter(page):
    page.goto("/search")
    page.get_by_label("What the story is about").fill("a sheriff hunts cattle thieves")
    page.keyboard.press("Enter")
    expect(page.locator(".results li").first).to_contain_text("Western")
    page.get_by_label("Genre").select_option("Romance")
    expect(page.locator(".results li", has_not_text="Romance")).to_have_count(0)
    expect(page.locator(".results li").first).to_contain_text("Romance")


@pytest.mark.parametrize(
    "path", ["/similar?id=odd", "/work?id=odd", "/compare?a=odd&b=scene01", "/map?id=odd", "/search?q=lighthouse"]
)
def test_markup_stays_text(page, markup, path):
    page.goto(path)
    expect(page.locator("main")).to_contain_text(markup)
    if "search" not in path:
        expect(page.locator(".main-svg").first).to_be_visible()
    assert page.locator("main img, main i, main a[*|href='/x']").count() == 0


def test_a_wrong_address_is_explained(page):
    page.goto("/work?id=nothing")
    expect(page.get_by_role("alert")).to_contain_text("No work has this id")
