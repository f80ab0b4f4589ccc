"""How long a person waits for the page, for `benchmarks.features`."""

import json
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from time import perf_counter, process_time
from typing import NamedTuple

from playwright.sync_api import Page

from markov_exact import forms
from web import build
from web.tests.driving import button, chromium, link, megabytes, problem, serving

NOTE_CALLS = """() => {
    const reply = self.onmessage
    self.calls = []
    self.onmessage = async event => {
        const { request } = event.data, start = performance.now()
        await reply(event)
        if (request.call) calls.push({ ...request, ms: performance.now() - start })
    }
}"""
VISIT = """async ([link, name, text]) => {
    const find = selector => document.querySelector(selector)
    let start = performance.now(), last = start, frozen = 0
    async function until(found) {
        do {
            await new Promise(requestAnimationFrame)
            frozen = Math.max(frozen, performance.now() - last)
            last = performance.now()
        } while (!found())
        return found()
    }
    const before = find("main")
    location.hash = link
    await until(() => find("main") !== before)
    if (text) {
        const field = await until(() => find(".attempt textarea, main form input"))
        field.value = text
        field.dispatchEvent(new Event("input"))
    }
    const buttons = () => [...document.querySelectorAll("main button:enabled")]
    const button = await until(() => buttons().find(x => x.textContent === name))
    button.click()
    const result = ":is(.answer, .solution, .verdict, .part) .typeset, .complaint"
    await until(() => find(result) && !find("[aria-busy=true]"))
    await until(() => true) // by the next frame it is drawn
    if (find(".complaint")) throw new Error(find(".complaint").textContent)
    return [last - start, frozen]
}"""


class Times(NamedTuple):
    """Seconds. The worker's calls are made again natively, and only that time is the CPU's."""

    on_screen: float  # from following a link until the result and the diagram are drawn
    in_worker: float
    natively: float
    frozen: float  # the longest wait for a frame, in which the page takes no input


def natively(calls):
    from web import bridge

    forms.use_graphviz(None)  # the bridge chose the browser's
    warnings.filterwarnings("ignore", "Passed over")
    start = process_time()
    for call in calls:
        bridge.respond(call["call"], json.dumps(call["args"]))
    return process_time() - start


class Tab(NamedTuple):
    page: Page
    twin: ProcessPoolExecutor  # it gets the worker's calls and no others, so its caches are alike

    def time(self, work, name, text):
        on_screen, frozen = self.page.evaluate(VISIT, [link(**work), name, text])
        calls = self.page.workers[0].evaluate("calls.splice(0)")
        in_worker, native = sum(call["ms"] for call in calls), self.twin.submit(natively, calls)
        return Times(on_screen / 1000, in_worker / 1000, native.result(), frozen / 1000)


def first_visit(page, server):
    """NumPy is held back until the answer shows, since only the diagram needs it."""

    def note(event):
        print(f"| {event} | {perf_counter() - start:.1f} | {megabytes(server.served):.1f} |")

    print("| on a first visit | seconds | MB so far |\n|---|--:|--:|")
    held = []
    page.route("**/*-numpy.*", lambda route: held.append(route))
    start = perf_counter()
    page.goto(server.address, wait_until="commit")
    button(page, "Show the answer").wait_for()
    print(f"| the form takes input | {perf_counter() - start:.1f} | |")
    button(page, "Show the answer").click()
    page.wait_for_function("() => document.querySelector('.answer math')")
    page.evaluate("document.fonts.ready.then(() => {})")
    note("the first answer")
    for route in held:
        route.continue_()
    page.unroute_all()
    page.wait_for_function("() => document.querySelector('.diagram svg')")
    note("the diagram, which needs NumPy")
    general = problem("{family: ehrenfest, size: N}", "mean_return_time")
    page.evaluate(VISIT, [general, "Show the answer", ""])
    note("a formula in N, which needs SymPy")
    print(
        f"| all files, which follow for use offline | | {megabytes(build.SITE.iterdir()):.1f} |\n"
    )


@contextmanager
def after_a_first_visit():
    """Prints the times of that visit, and gives its tab."""
    build.build()
    twin = ProcessPoolExecutor(1, get_context("spawn"))
    with twin, serving() as server, chromium() as browser:
        page = browser.new_page(service_workers="block")
        first_visit(page, server)
        page.workers[0].evaluate(NOTE_CALLS)
        yield Tab(page, twin)
