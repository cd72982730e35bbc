"""Drives Firefox and WebKit, through WebDriver. Run as a script, it installs them if it can."""

import io
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PIL import Image, ImageChops
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

BROWSERS = ("firefox", "webkit")
GECKO = Path(sys.prefix, "gecko")
#: The Debian package of each program.
PACKAGES = {"firefox-esr": "firefox-esr", "WebKitWebDriver": "webkit2gtk-driver", "Xvfb": "xvfb"}
SECONDS = 240

# A board is in the document, or in an export's shadow root.
_ROOT = "(document.querySelector('.bw-embed')?.shadowRoot ?? document)"
_FRAME = """document.body.style.margin = 0;
document.body.innerHTML = `<iframe src="${arguments[0]}" width=${arguments[1]}
    height=${arguments[2]} style="border: 0; display: block" allow=fullscreen></iframe>`"""


def find(program):
    program = {"firefox-esr": shutil.which("firefox")}.get(program) or program
    return shutil.which(program) or shutil.which(program, path=GECKO / "bin")


def install():
    missing = [package for program, package in PACKAGES.items() if not find(program)]
    if missing and shutil.which("apt-get") and os.geteuid() == 0:
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        for command in (["update"], ["install", "--yes", "--no-install-recommends", *missing]):
            subprocess.run(["apt-get", "-qq", *command], env=quiet)
    # Debian has no geckodriver.
    conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
    if conda and not find("geckodriver"):
        subprocess.run([conda, "create", "-yq", "-p", GECKO, "-c", "conda-forge", "geckodriver"])
    if missing := [program for program in (*PACKAGES, "geckodriver") if not find(program)]:
        sys.exit(f"The tests of Firefox and WebKit need these on the PATH: {', '.join(missing)}.")


@contextmanager
def _screen():
    """A virtual screen, since this WebKit cannot run without one. Gives its name."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}"
        finally:
            xvfb.terminate()


@contextmanager
def launch(name):
    with ExitStack() as stack:
        if name == "firefox":
            options = webdriver.FirefoxOptions()
            options.binary_location = find("firefox-esr")
            options.add_argument("--headless")
            driver = webdriver.Firefox(options, webdriver.FirefoxService(find("geckodriver")))
        else:
            env = {**os.environ, "DISPLAY": stack.enter_context(_screen())}
            service = webdriver.WebKitGTKService(find("WebKitWebDriver"), env=env)
            driver = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
        stack.callback(driver.quit)
        driver.set_window_size(1380, 900)
        yield Tab(driver)


class Tab:
    """A page with one board. Selectors are CSS, and places are pixels in the window."""

    def __init__(self, driver):
        self.driver = driver
        self._frame = None

    def open(self, url, size=None):
        """A window cannot be as narrow as a phone, so with a size the page is in a frame."""
        self.driver.get(url.rpartition("/")[0] + "/" if size else url)
        self._frame = size and (0, 0, *size)
        if size:
            self.driver.execute_script(_FRAME, url, *size)
            self.driver.switch_to.frame(self.driver.find_element("tag name", "iframe"))

    def each(self, selector, expression="el.textContent"):
        elements = f"[...{_ROOT}.querySelectorAll(arguments[0])]"
        return self.driver.execute_script(f"return {elements}.map(el => {expression})", selector)

    def wait(self, check, message=""):
        return WebDriverWait(self.driver, SECONDS, 0.25).until(lambda _: check(), message)

    def at_step(self, step):
        self.wait(lambda: self.each(f".bw-board[data-step='{step}']"), f"not at step {step}")

    def box(self, selector):
        """Left, top, right and bottom of the first such element on show."""
        edges = "(r => r.width && [r.left, r.top, r.right, r.bottom])(el.getBoundingClientRect())"
        return self.wait(lambda: next(filter(None, self.each(selector, edges)), None), selector)

    def middle(self, selector):
        left, top, right, bottom = self.box(selector)
        return (left + right) / 2, (top + bottom) / 2

    def stroke(self, first, *others):
        """Press the mouse at the first place, and let go at the last."""
        actions = ActionBuilder(self.driver, duration=30)
        actions.pointer_action.move_to_location(*first).pointer_down()
        for place in others:
            actions.pointer_action.move_to_location(*place)
        actions.pointer_action.pointer_up()
        actions.perform()

    def click(self, selector):
        self.stroke(self.middle(selector))

    def press(self, name):
        """Click the button whose name starts so."""
        named = f"(el.ariaLabel ?? el.textContent).startsWith({name!r})"
        self.wait(lambda: any(self.each("button", f"el.toggleAttribute('data-meant', {named})")))
        self.click("[data-meant]")

    def key(self, key):
        webdriver.ActionChains(self.driver).send_keys(key).perform()

    def picture(self):
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )
        picture = Image.open(io.BytesIO(self.driver.get_screenshot_as_png()))
        return picture.convert("RGB").crop(self._frame)

    def painted(self, selector):
        """A picture that is white where these elements make a clear difference, else black."""
        moving = "el.getAnimations({subtree: true}).some(a => a.playState == 'running')"
        self.wait(lambda: not any(self.each(".bw-board", moving)))
        shown = self.picture()
        self.each(selector, "el.style.opacity = 0")
        hidden = self.picture()
        self.each(selector, "el.style.opacity = ''")
        difference = ImageChops.difference(shown, hidden).convert("L")
        return difference.point(lambda shade: 255 * (shade > 40))


if __name__ == "__main__":
    install()
