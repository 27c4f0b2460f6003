"""The built site, in Chromium, with no kernel and no network."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[1]
SITE = ROOT / "_build" / "html"
CHAPTERS = sorted(f"notebooks/{path.stem}.html" for path in ROOT.glob("notebooks/*.ipynb"))
PAGES = CHAPTERS + sorted(f"book/{path.stem}.html" for path in ROOT.glob("book/*.md"))


@pytest.fixture(scope="module")
def site():
    if not SITE.is_dir():
        pytest.skip("The site has not been built. Run: jupyter-book build .")
    handler = partial(SimpleHTTPRequestHandler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_and_self_contained(site, page, name):
    page.goto(site + name, wait_until="networkidle")
    expect(page.locator("article .math:not(:has(mjx-container))")).to_have_count(0, timeout=30_000)
    assert page.outside == [] and page.errors == []
    assert page.locator("mjx-merror, article img:not([alt]), article img[alt='']").count() == 0
    assert "$" not in page.locator("article.bd-article").inner_text()
    for link in page.locator("article a.internal").evaluate_all("all => all.map(a => a.href)"):
        address = urlsplit(link)
        text = (SITE / address.path[1:]).read_text("utf-8")
        assert not address.fragment or f'id="{unquote(address.fragment)}"' in text, link
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 390")


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_slider_changes_its_picture_at_every_stop(site, page, name):
    page.goto(site + name)
    explorers = page.locator(".mtl-explorer").all()
    assert len(explorers) == (ROOT / name).with_suffix(".ipynb").read_text("utf-8").count(
        "explore("
    )
    for explorer in explorers:
        picture = explorer.locator("img:visible")  # strict: exactly one may be visible
        for label in explorer.locator("label").all():
            slider, pictures, values = label.locator("input"), set(), set()
            start, stops = slider.input_value(), int(slider.get_attribute("max")) + 1
            slider.press("Home")
            for _ in range(stops):
                pictures.add(picture.get_attribute("src"))
                values.add(label.locator("output").inner_text())
                slider.press("ArrowRight")
            assert len(pictures) == len(values) == stops
            slider.fill(start)


@pytest.mark.parametrize("name", CHAPTERS)
def test_quizzes_hints_and_solutions_unfold(site, page, name):
    page.goto(site + name, wait_until="networkidle")
    folds = page.locator(".mtl-quiz details, .mtl-hint details, .mtl-solution details").all()
    assert folds
    for fold in folds:
        expect(fold.locator("p").first).to_be_hidden()
        fold.locator("summary").press("Enter")
        expect(fold.locator("p").first).to_be_visible()
    for quiz in page.locator(".mtl-quiz").all():
        assert quiz.inner_text().count("✓ Right.") == 1
        assert "\\(" not in quiz.inner_text()
