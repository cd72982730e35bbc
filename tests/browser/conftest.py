import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import chromium
from tests.browser.pages import open_page

expect.set_options(timeout=20_000)


def pytest_itemcollected(item):
    """pytest calls this only for the tests of this folder."""
    item.add_marker("browser")


@pytest.fixture(scope="module")
def browser():
    # Playwright runs an event loop, which would be in the way of other modules' tests.
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    with open_page(browser) as page:
        yield page
