"""The reader's own path: `mtlbook lab`, Run All, and a live slider."""

import shutil
import sysconfig

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_the_tour_opens_runs_and_redraws(lab, page):
    with lab(shutil.which("mtlbook", path=sysconfig.get_path("scripts"))) as address:
        page.set_viewport_size(
            {"width": 1300, "height": 9000}
        )  # JupyterLab draws only what is in view
        page.goto(address)
        expect(page.locator(".jp-Notebook h1")).to_contain_text("ten-minute tour", timeout=60_000)
        expect(page.locator(".jp-OutputArea img")).to_have_count(3)  # stills, before any cell runs
        page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for(timeout=60_000)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()

        picture = page.locator("img.widget-image")
        before = picture.get_attribute("src", timeout=120_000)
        page.locator(".noUi-handle").press("ArrowRight")
        expect(page.locator(".widget-readout")).to_have_text("2")
        expect(picture).not_to_have_attribute("src", before, timeout=60_000)  # the kernel redrew it

        page.locator(".mtl-quiz summary").nth(1).click(timeout=60_000)
        expect(page.get_by_text("✓ Right.")).to_be_visible()
        assert page.outside == []
