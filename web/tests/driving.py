"""The built page in headless Chromium, from a server on this computer."""

import base64
import json
import os
import shutil
import sys
import zlib
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import expect, sync_playwright

from web import build

expect.set_options(timeout=60_000)


@contextmanager
def serving():
    """The page's address, in a folder as on GitHub Pages, and the list of the files served."""
    served = []

    class Handler(build.Handler):
        def log_request(self, code="-", size="-"):
            served.append(self.path.removeprefix("/site/") or "index.html")

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=build.WORK)) as server:
        server.handle_error = lambda *_: None  # a tab may close in the middle of a file
        Thread(target=server.serve_forever, daemon=True).start()
        server.address, server.served = f"http://localhost:{server.server_port}/site/", served
        yield server
        server.shutdown()


@contextmanager
def chromium():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        sys.exit("Install Chromium, or set CHROMIUM to the path of such a browser.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


def megabytes(names):
    return sum((build.SITE / name).stat().st_size for name in set(names)) / 1e6


def link(**work):
    """Written here a second time, so that links which were sent keep opening."""
    packed = zlib.compress(json.dumps(work).encode())
    return "#1:" + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def problem(model, quantity="", at=None, **args):
    return link(model=model, quantity=quantity, args=args, at=at or {})


def example(name):
    return Path(build.ROOT, "worked_examples/models", name).read_text(encoding="utf-8")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def settled(page):
    """Wait until no call is under way, nor about to follow from one that has just ended."""
    page.evaluate(
        """async () => {
            for (let calm = 0; calm < 3; await new Promise(done => setTimeout(done, 40)))
                calm = document.querySelector("[aria-busy=true]") ? 0 : calm + 1
        }"""
    )


def written(locator):
    """The text without its spaces, with a fraction as 2/3 and a power as p^2."""
    expect(locator.locator(".typeset").first).to_be_visible()
    settled(locator.page)
    return locator.evaluate(
        """element => {
            const flat = node => node.localName === "style" ? "" : node.nodeType === 3 ? node.data
                : [...node.childNodes].map(flat).join({mfrac: "/", msup: "^"}[node.localName] ?? "")
            return flat(element).replace(/[\\s\\u2061-\\u2064]/g, "")
        }"""
    )
