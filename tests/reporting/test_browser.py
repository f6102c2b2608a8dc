"""The dashboard in Chromium. The tests share one tab, since loading Plotly is the slow part."""

import shutil
from itertools import pairwise

import pytest
from records import MARKUP

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def browser_tab(page):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS).new_page()
        tab.set_default_timeout(120_000)
        faults = []
        tab.on("pageerror", faults.append)
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or faults.append(request))
        tab.goto(page.as_uri())
        yield tab, faults


@pytest.fixture
def tab(browser_tab):
    """The dashboard, which must log nothing and fetch nothing during the test."""
    tab, faults = browser_tab
    yield tab
    assert faults == []


def choose(tab, **choices):
    for menu, choice in choices.items():
        select = tab.locator(f"select[name='analysis.{menu}']")
        if select.input_value() != choice:
            select.select_option(choice)
            tab.evaluate("followAddress()")


def analysis(tab):
    """What the menus say, and the score under them."""
    tab.wait_for_selector("#analysis .chart .trace", state="attached")
    menus = tab.eval_on_selector_all("#analysis select", "menus => menus.map(menu => menu.value)")
    return menus, tab.inner_text("#analysis .card strong")


def test_every_view_is_drawn(tab):
    undrawn = tab.evaluate("""async () => {
      const counts = [];
      for (const template of document.querySelectorAll("section > template")) {
        const menus = template.parentNode.querySelectorAll("select");
        const choices = JSON.parse(template.dataset.choices).map((choice, place) => [menus[place].name, choice]);
        goTo(template.parentNode.id, new URLSearchParams(choices));
        await followAddress();
        counts.push(document.querySelectorAll(".chart:not(:has(.trace))").length);
      }
      return counts;
    }""")
    assert len(undrawn) > 10
    assert set(undrawn) == {0}


def test_back_restores_the_view_that_the_menus_name(tab):
    choose(tab, system="Baseline", language="ja")
    baseline = analysis(tab)
    choose(tab, system=MARKUP)
    assert analysis(tab)[1] != baseline[1]
    tab.go_back()
    tab.wait_for_function("score => document.querySelector('#analysis strong').textContent == score", arg=baseline[1])
    tab.click("nav >> text=Settings")
    tab.goto("about:blank")
    tab.go_back()
    assert analysis(tab) == baseline
    assert baseline[0] == ["Baseline", "ja"]


def test_a_heading_sorts_its_column_both_ways(tab):
    orders = []
    for _ in range(2):
        tab.click("#settings th >> text=Runs")
        orders.append("".join(tab.locator("#settings td.number").all_inner_texts()))
    assert orders == ["2211", "1122"]


def test_a_saved_chart_has_a_title_and_a_name_of_its_own(tab):
    choose(tab, system="Baseline", language="ja")
    with tab.expect_download() as download:
        tab.locator("#analysis .modebar-btn").first.dispatch_event("click")
    assert download.value.suggested_filename == "directionality-baseline-ja.svg"
    assert ">Directionality<" in download.value.path().read_text(encoding="utf-8")


def test_a_narrow_window_scrolls_instead_of_shrinking(tab):
    tab.set_viewport_size({"width": 400, "height": 800})
    choose(tab, system=MARKUP, language="ja")
    tab.wait_for_function("document.documentElement.scrollWidth <= 400")
    labels = tab.locator("figure:has-text('The grammar found') .xtick text")
    places = labels.evaluate_all("labels => labels.map(label => label.getScreenCTM().e)")
    assert len(places) == 57
    assert min(right - left for left, right in pairwise(places)) > 14
    scales = tab.locator(".picture svg").evaluate_all("trees => trees.map(tree => tree.getScreenCTM().a)")
    assert set(scales) == {1}
    assert tab.locator("#systems .scroll").first.evaluate("table => (table.scrollLeft = 9999, table.scrollLeft)") > 0
    name = tab.locator("#systems tbody td").first
    assert name.inner_text().startswith("Baseline")
    assert 0 <= name.bounding_box()["x"] < name.bounding_box()["x"] + name.bounding_box()["width"] < 400
