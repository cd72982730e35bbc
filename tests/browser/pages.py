"""Browser pages that fail their test on a script error or a request that leaves this machine."""

import re
from contextlib import contextmanager

# Playwright tests a pattern itself. For a function, every request would wait for Python.
OUTSIDE = re.compile(r"^https?://(?!127\.0\.0\.1(:\d+)?/)")


@contextmanager
def open_page(browser, strict=True, **options):
    """With `strict` off, for hosts that have faults of their own, outside requests are dropped."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
    faults = []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    context.route(OUTSIDE, refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
    try:
        yield page
    finally:
        context.close()
    assert not (strict and faults), faults


def stop_painting(page):
    """Layout and clicks work as before. Painting takes half the time of a long test."""
    page.add_style_tag(content="body { opacity: 0 }")
