"""Finds a Chromium for the browser tests. Run as a script, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

# The same engine with no windows, tabs or toolbars. It opens a page several times faster.
SHELL = "chromium-headless-shell"
NAMES = (SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")

# Chromium calls home in the background unless it is told not to.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright):
    """The first Chromium on the PATH, or else Playwright's own."""
    path = next(filter(None, map(shutil.which, NAMES)), None)
    try:
        return playwright.chromium.launch(executable_path=path, args=FLAGS)
    except Error as error:
        error.add_note("To install Chromium, run: python -m tests.browser.chromium")
        raise


def works():
    with sync_playwright() as playwright:
        try:
            launch(playwright).close()
        except Error as error:
            print(str(error).splitlines()[0])
            return False
    return True


def install_with_apt():
    if shutil.which("apt-get") and os.geteuid() == 0:
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], env=quiet)
        packages = ["--no-install-recommends", SHELL, "fonts-dejavu-core"]
        subprocess.run(["apt-get", "install", "-y", "-qq", *packages], env=quiet)


def install_with_playwright():
    try:
        subprocess.run([sys.executable, "-m", "playwright", "install", SHELL], timeout=120)
    except subprocess.TimeoutExpired:
        print("Playwright's download took too long.")


def install():
    for way in (install_with_apt, install_with_playwright):
        if works():
            return
        way()
    if not works():
        sys.exit("The browser tests need Chromium. Install it, and put it on the PATH.")


if __name__ == "__main__":
    install()
