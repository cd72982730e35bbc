"""Other hosts, browsers and site builders. `make hosts` runs them; plain pytest does not."""

from tests.browser.conftest import browser, page, pytest_itemcollected

__all__ = ["browser", "page", "pytest_itemcollected"]
