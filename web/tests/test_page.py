"""Each use of the page, as a student makes it. The expected answers were worked by hand."""

import csv
import json
import re
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.command import markov_exact
from web import build
from web.tests.driving import button, example, link, megabytes, problem, settled, written

WEATHER = "states: [sun, rain]\ntransitions: [[3/4, 1/4], [1/2, 1/2]]"
SHEET = """
title: Quiz 1
problems:
  - model: {states: [up, down], transitions: [[1 - p, p], [1/2, 1/2]]}
    text: It fails with probability <<p>>.
    vary: {p: [1/4, 1/6, 1/10]}
    parts:
      - {ask: hitting_time, target: down, start: up, points: 2}
      - {ask: stationary, points: 3}
"""


def go(page, fragment):
    before = page.locator("main").element_handle()
    page.evaluate("fragment => { location.hash = fragment }", fragment)
    before.wait_for_element_state("hidden")
    settled(page)


def empty_grid(page):
    button(page, "Gallery").click()
    page.get_by_role("button", name="An empty grid").click()


def cell(page, start, end):
    return page.get_by_label(f"From {start} to {end}", exact=True)


def answer(page):
    button(page, "Show the answer").click()
    return written(page.locator(".answer"))


def marked(page):
    settled(page)
    return page.locator("input[aria-invalid=true]").evaluate_all("all => all.map(x => x.ariaLabel)")


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def clipboard(page):
    expect(page.locator(".status")).to_contain_text("is copied")
    return page.evaluate("navigator.clipboard.readText()")


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value


def test_a_typed_grid_is_drawn_and_solved(page):
    empty_grid(page)
    cell(page, 1, 1).focus()
    for entry in ["", "1", "", "", "1-p", "p", "1", "", ""]:
        page.keyboard.type(entry)
        page.keyboard.press("Enter")
    page.get_by_label("Name of state 2").fill("wait")
    expect(page.locator(".diagram svg text")).to_contain_text(["wait", "1 − p"])
    page.get_by_label("Quantity").select_option("hitting_time")
    button(page, "target: 3").click()
    assert "11+p/pwait1/p30" in answer(page).replace("p+1", "1+p")
    page.get_by_label("p =").fill("0.25")
    assert "15wait430" in written(page.locator(".answer"))
    expect(page.locator(".diagram svg text")).to_contain_text(["0.75"])


def test_any_name_may_be_typed_into_the_grid(page):
    empty_grid(page)
    names = ["(0, 1): #a", "null", '- "so" [']
    for i, name in enumerate(names):
        page.get_by_label(f"Name of state {i + 1}").fill(name)
    for i, name in enumerate(names):
        cell(page, name, names[i - 1]).fill("1")
    assert re.sub(r"≈0.3333", "", answer(page)).count("1/3") == 3
    expect(page.locator(".answer th, .answer td")).to_contain_text(names)


def test_a_fault_appears_at_its_cell_or_its_row(page):
    go(page, problem(WEATHER))
    button(page, "Grid").click()
    cell(page, "rain", "sun").fill("1/2+")
    expect(page.locator("#model-fault")).to_contain_text("Cannot read '1/2+'")
    assert marked(page) == ["From rain to sun"]
    cell(page, "rain", "sun").fill("-1/2")
    expect(page.locator("#model-fault")).to_contain_text("between 0 and 1")
    assert marked(page) == ["From rain to sun"]
    cell(page, "rain", "sun").fill("1/3")
    expect(page.locator("#model-fault")).to_contain_text("add up to 5/6")
    assert marked(page) == ["From rain to sun", "From rain to rain"]


def test_a_decision_process_in_the_grid(page):
    go(page, problem(WEATHER))
    button(page, "Grid").click()
    page.get_by_label("Kind of model").select_option("decision")
    button(page, "Add an action").click()
    page.get_by_label("Discount").fill("1/2")
    page.get_by_label("From sun to sun by b").fill("2")
    expect(page.locator("#model-fault")).to_contain_text("add up to 2")
    assert marked(page) == ["From sun to sun by b", "From sun to rain by b"]
    page.get_by_label("From sun to sun by b").fill("1")
    page.get_by_label("Reward in sun by b").fill("3 +")
    expect(page.locator("#model-fault")).to_contain_text("Cannot read")
    assert marked(page) == ["Reward in sun by b"]
    page.get_by_label("Reward in sun by b").fill("3")
    expect(page.get_by_label("Quantity")).to_have_value("optimal_values")
    assert "sun6rain2" in answer(page)  # 3/(1 - 1/2), and v = (6 + v)/4


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("\tdry\twet\ndry\t0,9\t0,1\nwet\t0,5\t0,5\n", ["dry", "wet"]),
        ("P = [0.9 0.1; 0.5 0.5];", ["0", "1"]),
        (r"\begin{pmatrix} \frac{9}{10} & 0.1 \\ 1/2 & 1/2 \end{pmatrix}", ["0", "1"]),
    ],
)
def test_a_pasted_matrix_fills_the_grid(page, text, states):
    empty_grid(page)
    cell(page, 1, 1).focus()
    paste(page, text)
    expect(cell(page, *states)).to_have_value("1/10")
    assert f"{states[0]}5/6" in answer(page)


def test_totals_that_are_passed_over_are_named(page):
    table = "\tsun\train\tTotal\nsun\t0.9\t0.1\t1\nrain\t0.5\t0.5\t1"
    empty_grid(page)
    cell(page, 1, 1).focus()
    paste(page, table)
    expect(page.get_by_text("Passed over")).to_be_visible()
    button(page, "Text").click()
    page.get_by_label("Model as text").fill(table)
    expect(page.locator("#model-fault")).to_contain_text("Passed over")


def test_a_pasted_slip_appears_in_its_row(page):
    empty_grid(page)
    cell(page, 1, 1).focus()
    paste(page, "0\t1\t0\n0.5\t0.6\t0\n0\t0\t1")
    expect(page.locator("#model-fault")).to_contain_text("add up to 11/10")
    assert marked(page) == ["From 2 to 1", "From 2 to 2", "From 2 to 3"]


def test_rules_are_written_as_text(page):
    empty_grid(page)
    button(page, "Text").click()
    rules = "variables: {x: 0 to 4}\ndraw: {w: [-1, 1]}\nnext: {x: x + w}\nstop: x in [0, 4]"
    page.get_by_label("Model as text").fill(rules)
    expect(page.locator(".diagram svg ellipse").nth(4)).to_be_visible()
    page.get_by_label("Quantity").select_option("hitting_probability")
    page.get_by_label("target", exact=True).fill("x >= 4")
    page.get_by_text("More:").click()
    button(page, "start: 1").click()
    assert "1/4" in answer(page)


def test_a_size_that_is_a_symbol_takes_a_value(page):
    rules = "variables: {x: 0 to N}\ndraw: {w: [-1, 1]}\nnext: {x: x + w}\nstop: x in [0, N]"
    go(page, problem(rules, at={"N": "5"}))
    page.get_by_label("Quantity").select_option("absorption_time")
    assert "14263644" in answer(page)  # i (5 - i)


def test_every_example_of_the_gallery_opens_with_its_question(page):
    for item in build.gallery():
        button(page, "Gallery").click()
        page.locator(".gallery strong").get_by_text(item["title"], exact=True).click()
        settled(page)
        if "model" in item["work"]:
            assert page.locator(".complaint").all_inner_texts() == [], item["title"]
            assert page.locator(".statement .typeset").is_visible(), item["title"]
        if item["title"] == "Manuscript":  # whose layout is Graphviz's
            expect(page.locator(".diagram svg")).to_contain_text("published")
        if item["title"] == "Craps":
            assert "244" not in page.get_by_label("Model as text").input_value()
            assert "244/495" in answer(page)


def test_a_file_opens_as_it_was_saved(page):
    content = ";été;hiver\nété;0,75;0,25\nhiver;0,5;0,5".encode("cp1252")
    file = {"name": "saisons.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_label("Model as text")).to_have_value(re.compile("hiver"))
    assert "été2/3" in answer(page)


def test_a_workbook_opens(page, tmp_path):
    book = openpyxl.Workbook()
    for row in [["", "on", "off"], ["on", 0.8, 0.2], ["off", 0.4, 0.6]]:
        book.active.append(row)
    book.save(tmp_path / "lamp.xlsx")
    page.locator("input[type=file]").set_input_files(tmp_path / "lamp.xlsx")
    expect(page.get_by_label("Model as text")).to_have_value(re.compile("off"))
    assert "on2/3" in answer(page)


def test_a_closed_form_fetches_sympy_when_it_needs_it(page):
    go(page, problem(WEATHER, "distribution", start="sun", steps="n", state="rain"))
    page.get_by_label("Your answer or working").fill("(1 - 4^(-n))/3")
    button(page, "Check").click()
    assert written(page.locator(".verdict")).startswith("Right")


def test_a_solution_is_copied_downloaded_and_printed(page):
    go(page, problem(WEATHER, "stationary"))
    button(page, "Show the solution").click()
    assert "π(sun)=2/3" in written(page.locator(".solution"))
    button(page, "Copy LaTeX").click()
    assert "frac{2}{3}" in clipboard(page)
    latex = downloaded(page, "Download .tex").path().read_text(encoding="utf-8")
    assert r"\begin{document}" in latex and "tikzpicture" in latex
    assert "<math" in downloaded(page, "Download .html").path().read_text(encoding="utf-8")
    page.evaluate("() => { window.print = () => {} }")
    button(page, "Print").click()
    page.emulate_media(media="print")
    assert "π(sun)=2/3" in written(page.locator("#paper"))
    expect(page.locator("#app")).to_be_hidden()
    page.evaluate("dispatchEvent(new Event('afterprint'))")


def test_the_reading_comes_first_then_a_hint_and_the_answer_only_on_request(page):
    go(page, problem(WEATHER, "stationary"))
    attempt = page.get_by_label("Your answer or working")
    attempt.fill("4/2, 1")
    assert "sun2rain1" in written(page.locator(".reading"))
    expect(page.locator(".verdict")).to_be_empty()
    button(page, "Check").click()
    assert "donotaddupto1" in written(page.locator(".verdict"))
    assert "2/3" not in written(page.locator("main > div"))
    button(page, "Compare with the answer").click()
    assert "2/3" in written(page.locator(".verdict"))
    attempt.fill("0.67, 1/3")
    expect(page.locator(".verdict")).to_be_empty()
    attempt.press("ControlOrMeta+Enter")
    assert written(page.locator(".verdict")).startswith("Right")


def test_working_is_checked_line_by_line(page):
    go(page, problem(WEATHER, "hitting_time", target="rain", start="sun"))
    working = "By the first step,\nk_sun = 1 + 3/4 k_sun\n1/4 k_sun = 3\nk_sun = 12"
    page.get_by_label("Your answer or working").fill(working)
    assert "2k(sun)=1+3/4k(sun)" in written(page.locator(".reading"))
    button(page, "Check").click()
    assert "line3" in written(page.locator(".verdict")).lower()


def test_a_link_holds_the_problem_and_not_the_attempt(page, visitor):
    go(page, problem(example("ruin.yaml"), "hitting_probability", target="4", start="2"))
    page.get_by_label("p =").fill("2/3")
    page.get_by_label("Your answer or working").fill("4/5")
    button(page, "Copy link").click()
    visitor.goto(clipboard(page))
    assert "4/5" in answer(visitor)  # (1 - 2^-2)/(1 - 2^-4)
    expect(visitor.get_by_label("Your answer or working")).to_have_value("")


@pytest.mark.parametrize(
    "fragment",
    [problem(WEATHER)[:-9], link(model=1), link(model="", quantity="", args={}, at={}, grid=[])],
)
def test_a_damaged_link_is_refused_and_loses_nothing(page, fragment):
    go(page, problem(WEATHER))
    page.evaluate("fragment => { location.hash = fragment }", fragment)
    expect(page.locator(".status")).to_contain_text("damaged")
    expect(page.get_by_label("Model as text")).to_have_value(WEATHER)


def test_back_returns_to_what_an_example_replaced(page):
    button(page, "Gallery").click()
    page.get_by_role("button", name="Manuscript").click()
    settled(page)
    button(page, "Grid").click()
    page.get_by_label("Your answer or working").fill("1/2")
    empty_grid(page)
    settled(page)
    page.go_back()
    expect(cell(page, "draft", "review")).to_have_value("2/5")
    expect(page.get_by_label("Your answer or working")).to_have_value("1/2")


def test_text_stays_text(page):
    name = "<img src=x onerror=alert(1)><b>"
    model = json.dumps({"states": [name, "</svg><b>"], "transitions": [[0, 1], [1, 0]]})
    go(page, problem(model, "hitting_time", target=name))
    page.get_by_label("Your answer or working").fill(name)
    button(page, "Check").click()
    button(page, "Show the solution").click()
    assert name.replace(" ", "") in written(page.locator(".solution"))
    expect(page.locator(".diagram")).to_contain_text("<b>")
    expect(page.locator("#app img, #app b")).to_have_count(0)
    part = {"ask": "stationary", "text": name}
    problems = [{"title": name, "text": name, "model": json.loads(model), "parts": [part]}]
    go(page, link(sheet=json.dumps({"title": name, "text": name, "problems": problems})))
    expect(page.locator(".part")).to_contain_text(name)
    expect(page.locator("#app img, #app b")).to_have_count(0)


def test_a_very_long_answer_is_plain_text_and_its_names_stay_text(page):
    names = [f"<b>{i}" for i in range(100)]
    ring = {s: {t: 1} for s, t in zip(names, [*names[1:], names[0]], strict=True)}
    go(page, problem(json.dumps({"transitions": ring}), "mean_first_passage"))
    button(page, "Show the answer").click()
    last_row = page.locator(".answer pre").inner_text().splitlines()[-1]
    assert last_row.split() == ["<b>99", *map(str, range(1, 100)), "0"]
    expect(page.locator("#app b, .answer math")).to_have_count(0)


def test_a_long_solve_shows_a_clock_and_can_be_cancelled(page):
    rules = {"variables": {"x": "0 to 999"}, "draw": {"w": "0 to 30"}}
    model = json.dumps(rules | {"next": {"x": "mod(x^2 + w^3, 1000)"}})
    page.evaluate("link => { location.hash = link }", problem(model, "mean_first_passage"))
    expect(page.get_by_role("timer")).to_have_text("2 s")
    button(page, "Cancel").click()
    expect(page.locator(".complaint").first).to_contain_text("Cancelled")
    page.get_by_label("Model as text").fill(WEATHER)
    assert "sun04rain20" in answer(page)


def open_variant(page, use, sheet=SHEET, variant="2"):
    go(page, link(sheet=sheet, use=use))
    page.get_by_label("Your variant").fill(variant)
    button(page, "Open").click()
    return int(re.search(r"probability1/(\d+)", written(page.locator("main > .card").nth(1)))[1])


def test_a_sheet_for_practice_gives_hints_and_solutions(page):
    n = open_variant(page, "practice")
    part = page.get_by_role("region", name="Part 1b")
    part.get_by_role("textbox").fill(f"{n}, 2")
    button(part, "Check").click()
    assert "donotaddupto1" in written(part.locator(".verdict"))
    button(part, "Show the solution").click()
    assert f"π(up)={n // 2}/{n // 2 + 1}" in written(part.locator(".solution"))


def test_answers_to_a_sheet_are_kept_and_two_tabs_share_them(page):
    open_variant(page, "hand-in")
    page.get_by_label("Your answer to 1a").fill("first")
    with page.context.new_page() as other:
        other.goto(page.url)
        expect(other.get_by_label("Your answer to 1a")).to_have_value("first")
        other.get_by_label("Your answer to 1b").fill("second")
        expect(page.get_by_label("Your answer to 1b")).to_have_value("second")


def test_a_sheet_is_handed_in_and_graded(page, tmp_path):
    (sheet := tmp_path / "quiz.yaml").write_text(SHEET)
    record = tmp_path / "quiz.json"
    assert markov_exact("sheet", sheet, "--variants", 3, "-o", record).status == 0
    n = open_variant(page, "hand-in", record.read_text(encoding="utf-8"))
    page.get_by_label("Your answer to 1a").fill(f"{2 * n}/2")
    page.get_by_label("Your answer to 1b").fill("1/7, 6/7")
    assert written(page.locator(".reading").first) == f"Readas{n}"
    assert "up1/7down6/7" in written(page.locator(".reading").last)
    assert page.locator("main button").all_inner_texts() == ["Open", "Save my answers"]
    page.get_by_label("Your name").fill("Ana Costa")
    file = downloaded(page, "Save my answers")
    with zipfile.ZipFile(tmp_path / "uploads.zip", "w") as uploads:
        uploads.write(file.path(), file.suggested_filename)
    run = markov_exact("grade", sheet, tmp_path / "uploads.zip", "-o", tmp_path / "marks.csv")
    assert run.status == 0, run.err
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as marks:
        row = next(row for row in csv.DictReader(marks) if "Ana Costa" in row.values())
    assert (row["1a"], row["1b"]) == ("2", "0")


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1280, "light")])
def test_it_fits_the_width_and_meets_the_rules_of_accessibility(page, width, scheme):
    def check():
        settled(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        found = page.evaluate("axe.run()")["violations"]
        assert [(x["id"], x["nodes"][0]["html"]) for x in found] == []

    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.evaluate((build.NODE_MODULES / "axe-core/axe.min.js").read_text(encoding="utf-8"))
    go(page, problem(example("study.yaml"), "values", policy="Challenge"))
    button(page, "Grid").click()
    page.get_by_label("Your answer or working").fill("1, 2, 3")
    button(page, "Check").click()
    button(page, "Show the solution").click()
    check()
    open_variant(page, "hand-in")
    check()


def test_the_keyboard_alone_is_enough(page):
    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("(x = document.activeElement).ariaLabel ?? x.textContent") == name:
                return
        pytest.fail(f"Tab does not reach {name}")

    go(page, problem(WEATHER, "hitting_time"))
    tab_to("target: rain")
    page.keyboard.press("Space")
    tab_to("Your answer or working")
    page.keyboard.type("4, 0")
    written(page.locator(".reading"))
    tab_to("Check")
    page.keyboard.press("Enter")
    assert written(page.locator(".verdict[aria-live=polite]")).startswith("Right")


def test_a_first_visit_and_then_a_reload_offline(visitor, server):
    server.served.clear()
    held = []
    visitor.context.route(re.compile("worker.js|numpy"), lambda route: held.append(route))
    visitor.goto(server.address)
    cell(visitor, "sun", "sun").fill("1/2")
    cell(visitor, "sun", "rain").fill("1/2")
    visitor.get_by_label("Quantity").select_option("power")
    visitor.get_by_label("steps").fill("3")
    visitor.get_by_label("Your answer or working").fill("my working")
    assert megabytes(server.served) < 0.6  # all that was done without Python
    held.pop().continue_()
    button(visitor, "Show the answer").click()
    expect(visitor.locator(".answer mfrac")).to_have_count(4)
    assert megabytes(server.served) < 15

    visitor.context.unroute_all()
    visitor.evaluate("navigator.serviceWorker.ready.then(() => {})")
    server.RequestHandlerClass, handler = lambda *_: None, server.RequestHandlerClass
    try:
        visitor.context.set_offline(True)
        visitor.goto("about:blank")
        visitor.goto(server.address)
        expect(cell(visitor, "sun", "sun")).to_have_value("1/2")
        expect(visitor.get_by_label("Your answer or working")).to_have_value("my working")
        go(visitor, problem(example("manuscript.yaml"), "absorption_time", start="draft"))
        expect(visitor.locator(".diagram svg")).to_contain_text("published")
        assert "90/17" in answer(visitor)  # (0.5 + 0.4)/(0.25 - 0.08)
    finally:
        server.RequestHandlerClass = handler
