"""What the page calls, inside Pyodide: JSON in, the package's public API, and JSON out."""

import json
import re
import warnings
from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from html import escape
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

import markov_exact as mx
from markov_exact import forms

if TYPE_CHECKING:
    from markov_exact.sheets.copies import Copy
    from markov_exact.solutions.document import Document

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

# The archive that holds each library which the page does not start with.
ARCHIVES = {
    "numpy": "numpy",
    "sympy": "sympy",
    "mpmath": "sympy",
    "graphviz": "graphviz",
    "bs4": "files",
    "openpyxl": "files",
}
MAX_STATES_IN_A_GRID = 16
MAX_LATEX_TO_TYPESET = 30_000  # ten times as much MathML freezes a browser for seconds
USUAL = ("optimal_values", "values", "pagerank", "likelihood", "stationary")  # to open with
CALLS: dict[str, Callable[..., object]] = {}


class Problem(TypedDict):
    model: str
    quantity: str
    args: dict[str, str]
    at: dict[str, str]


def respond(name: str, arguments: str) -> str:
    """One of `value`, `fault`, and `needs`: a library to fetch before the call is made again."""
    try:
        return json.dumps({"value": CALLS[name](**json.loads(arguments))})
    except mx.MarkovError as error:
        where = {key: getattr(error, key) for key in ("state", "entry")}
        fault = {key: str(x) for key, x in where.items() if x is not None}
        return json.dumps({"fault": {"message": str(error), "places": error.places, **fault}})
    except ModuleNotFoundError as error:
        if error.name in ARCHIVES:
            return json.dumps({"needs": ARCHIVES[error.name]})
        message = f"This needs {error.name}, which does not run in a browser; use the command."
    except (MemoryError, RecursionError):
        message = "This is too large for a browser; use the command."
    except Exception as error:
        message = f"This is a fault in markov-exact, and not in what you typed ({error!r})."
    return json.dumps({"fault": {"message": message}})


def call(function: F) -> F:
    CALLS[function.__name__] = function
    return function


def render_with_viz(source: str, program: str) -> str:
    return str(import_module("graphviz").render(source, program))  # the worker registers it


forms.use_graphviz(render_with_viz)


def _with_notes(read: Callable[[T], Any], source: T) -> tuple[Any, list[str]]:
    """The model, and what the reader has to say, such as that it passed over totals."""
    with warnings.catch_warnings(record=True, action="always") as notes:
        return read(source), [str(x.message) for x in notes if x.category is UserWarning]


@lru_cache(8)
def _read(text: str) -> tuple[Any, list[str]]:
    return _with_notes(forms.read_model, text)


def _model(text: str) -> Any:
    return _read(text)[0]


def _with_values(model: str, at: Mapping[str, str]) -> Any:
    own = _model(model)
    values = {name: at[name] for name in forms.symbols(own) if at.get(name, "").strip()}
    return own.at(values) if values else own


def _answer(problem: Problem) -> mx.Answer:
    return _solved(json.dumps(problem, sort_keys=True))


@lru_cache(8)
def _solved(key: str) -> mx.Answer:
    problem = json.loads(key)
    return forms.ask(_model(problem["model"]), problem["quantity"], problem["args"], problem["at"])


def _html(document: "Document | mx.Verdict") -> str:
    return document._repr_html_()  # as for a notebook, its headings rank below the page's


@call
def outline(model: str, at: Mapping[str, str]) -> dict[str, object]:
    own = asked = _model(model)
    if not own.states:  # its size is a symbol, and with a value it answers more
        with suppress(mx.MarkovError):
            asked = _with_values(model, at)
    offers = forms.offers(asked)
    names = {offer.name for offer in offers}
    offers += [] if asked is own else [x for x in forms.offers(own) if x.name not in names]
    usual = next((name for name in USUAL if name in names), offers[0].name if offers else "")
    if usual == "stationary" and own.states and len(own.recurrent_classes()) > 1:
        usual = "absorption"
    return {
        "offers": [asdict(offer) for offer in offers],
        "usual": usual,
        "notes": _read(model)[1],
        "symbols": forms.symbols(own),
        "data": own.to_data() if len(own.states) <= MAX_STATES_IN_A_GRID else None,
    }


@call
def diagram(model: str, at: Mapping[str, str]) -> str:
    return str(_with_values(model, at).diagram().svg())


@call
def opened(name: str, base64: str) -> dict[str, object]:
    """The text of a file; a workbook becomes a model file."""
    notes: list[str] = []
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(name).name)
        path.write_bytes(b64decode(base64))
        try:
            if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
                model, notes = _with_notes(mx.load, path)
                model.save(path := path.with_suffix(".yaml"))
            text = forms.read_text(path)
        except mx.MarkovError as error:
            error.places[:1] = [name]
            raise
    text = "".join(f"# {note}\n" for note in notes) + text
    is_sheet = re.search(r'(?im)^problems *:|"(problems|variants)" *:', text)
    return {"text": text, "is_sheet": bool(is_sheet)}


@call
def symbols(problem: Problem) -> list[str]:
    return forms.symbols(_model(problem["model"]), problem["quantity"], problem["args"])


@call
def statement(problem: Problem) -> str:
    return _html(forms.statement(_answer(problem)))


@call
def answer(problem: Problem) -> dict[str, str]:
    found = _answer(problem)
    if len(latex := found.latex()) <= MAX_LATEX_TO_TYPESET:
        return {"html": _html(forms.shown(found)), "latex": latex}
    note = '<p class="tip">This answer is too long to typeset, so it is plain text.</p>'
    return {"html": f'{note}<pre class="display">{escape(found.text(4))}</pre>', "latex": latex}


@call
def solution(problem: Problem, detail: str, method: str | None) -> dict[str, str]:
    steps = _answer(problem).explain(detail=detail, method=method, problem=False)
    return {"html": _html(steps), "latex": steps.latex()}


@call
def solution_file(problem: Problem, format: str, detail: str, method: str | None) -> str:
    whole = _answer(problem).explain(detail=detail, method=method)
    return whole.html(standalone=False) if format == "fragment" else whole.contents(format).decode()


@lru_cache(4)
def _copy(sheet: str, variant: str) -> "Copy":
    from markov_exact.sheets import open_sheet

    return open_sheet(sheet, variant or None)


@call
def reading(text: str, problem: Problem | None = None, **part: Any) -> str:
    if problem:
        return _html(forms.reading(_answer(problem), text))
    return _html(_copy(part["sheet"], part["variant"]).reading(part["label"], text))


@call
def check(text: str, hint: bool, problem: Problem | None = None, **part: Any) -> dict[str, str]:
    if problem:
        verdict = _answer(problem).check(text, hint=hint)
    else:
        own = _copy(part["sheet"], part["variant"])
        verdict = own.check(part["label"], part["answers"], hint=hint)
    status = "right" if verdict else "unreadable" if verdict.status == "unreadable" else "wrong"
    return {"html": _html(verdict), "status": status}


@call
def copy(sheet: str, variant: str) -> dict[str, object]:
    own = _copy(sheet, variant)
    problems = [
        {
            "title": problem.title,
            "setting": _html(problem.setting),
            "parts": [
                {
                    "label": part.label,
                    "points": part.points,
                    "question": _html(part.question),
                    "by_hand": part.is_by_hand,
                }
                for part in problem.parts
            ],
        }
        for problem in own.problems
    ]
    names = {"title": own.title, "student": own.student, "code": own.code}
    return {**names, "introduction": _html(own.introduction()), "problems": problems}


@call
def part_solution(sheet: str, variant: str, label: str) -> str:
    parts = (part for problem in _copy(sheet, variant).problems for part in problem.parts)
    return _html(next(part for part in parts if part.label == label).solution())


@call
def hand_in(sheet: str, variant: str, answers: dict[str, str], student: str) -> tuple[str, str]:
    return _copy(sheet, variant).hand_in(answers, student=student)
