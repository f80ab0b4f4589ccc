"""The sheet file: what the teacher wrote, checked, before any value is drawn."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.scalars import ONE, ZERO, Rational
from markov_exact.errors import LimitError, MarkovError, ModelError, located, unknown_name
from markov_exact.formats.model_files import load_model
from markov_exact.formats.shorthands import read_model, saved_data
from markov_exact.limits import MAX_PROBLEMS
from markov_exact.models.base import Model
from markov_exact.models.loose import (
    is_nested,
    read_fields,
    read_flag,
    require_known_version,
)
from markov_exact.models.to_data import model_to_data
from markov_exact.notation.names import symbol_name
from markov_exact.notation.reading import read_conditions
from markov_exact.questions.table import all_quantities, rows_named
from markov_exact.sheets.fields import Fields, as_list, read_integer, read_number
from markov_exact.sheets.generating import Recipe, read_recipe
from markov_exact.sheets.prose import QUOTED
from markov_exact.sheets.ranges import read_range
from markov_exact.solutions.settings import Notation, read_settings

FORMAT_VERSION = 1
MIN_PLACES = 2
USUAL_DENOMINATOR, HIGHEST_DENOMINATOR = 100, 10**12
_OF_EVERY_PART = ("places", "figures", "partial_credit")  # a sheet may give these once for all
_SHEET_KEYS = (
    "version",
    "title",
    "text",
    "notation",
    "follow_through",
    *_OF_EVERY_PART,
    "problems",
)
_PROBLEM_KEYS = (
    *("title", "text", "model", "generate", "vary", "require", "largest_denominator"),
    *("diagram", "show_model", "parts"),
)
_PART_KEYS = ("ask", "text", "points", "at", "answer", *_OF_EVERY_PART, "method", "solution")


class _Marking(NamedTuple):
    places: int | None = None
    figures: int | None = None
    partial_credit: bool = False


@dataclass(frozen=True)
class Part:
    label: str  # such as 2b
    quantity: str | None  # None where the teacher gives the `answer`, or marks by hand
    args: Mapping[str, object]
    at: Mapping[str, object]
    points: Rational
    text: str
    solution: str
    answer: str
    places: int | None
    figures: int | None
    partial_credit: bool
    method: str | None

    @property
    def letter(self) -> str:
        return self.label[-1]

    @property
    def digits(self) -> int | None:
        """That a decimal must show."""
        return self.places or self.figures

    @property
    def is_by_hand(self) -> bool:
        return not (self.quantity or self.answer)

    def located(self) -> AbstractContextManager[None]:
        return located(f"part ({self.letter})")


@dataclass(frozen=True)
class Problem:
    number: int
    title: str
    text: str
    model: Model | None
    file: Path | None  # that the model came from
    recipe: Recipe | None
    ranges: Mapping[str, Sequence[str]]
    required: Mapping[str, list[Condition]]  # by the teacher's text
    largest_denominator: int
    diagram: bool
    show_model: bool | None  # None where the teacher has not said
    parts: tuple[Part, ...]
    data: dict[str, object]  # as in the file, with the model written out

    @property
    def varies(self) -> bool:
        return bool(self.ranges or self.recipe)

    @property
    def points(self) -> Rational:
        return sum((part.points for part in self.parts), ZERO)

    @cached_property
    def mathematics(self) -> dict[str, object]:
        """All that bears on the answers. Words, points and layout do not."""
        listed = self.model and self.model.states and model_to_data(self.model)
        return {
            "model": listed or self.data.get("model") or self.recipe,
            "ranges": (self.ranges, self.required, self.largest_denominator),
            "parts": [(part.quantity, part.args, part.at) for part in self.parts],
        }

    def located(self) -> AbstractContextManager[None]:
        return located(f"problem {self.number}")


@dataclass(frozen=True, eq=False)
class Source:
    title: str
    text: str
    notation: Mapping[str, str]
    follow_through: Rational  # the share of the points for a part that follows through
    problems: tuple[Problem, ...]
    data: dict[str, object]  # enough to read the sheet again without any other file

    @property
    def parts(self) -> list[Part]:
        return [part for problem in self.problems for part in problem.parts]

    @property
    def varies(self) -> bool:
        return any(problem.varies for problem in self.problems)

    @cached_property
    def orientation(self) -> str:
        return Notation(**self.notation).orientation

    @cached_property
    def points(self) -> Rational:
        return sum((part.points for part in self.parts), ZERO)


def read_source(data: object, folder: Path | None) -> Source:
    """Model files are looked for in `folder`; without one, a sheet may name none."""
    if isinstance(data, Mapping):  # first, since a later version may have other keys
        require_known_version({str(k).lower(): x for k, x in data.items()}, FORMAT_VERSION)
        if data.keys() & {"transitions", "rates", "links"}:
            raise ModelError(
                "This is a model; `markov-exact new sheet` writes a sheet to start from."
            )
    fields = Fields(read_fields(data, _SHEET_KEYS))
    usual, problems = _marking(fields, _Marking()), []
    for number, given in enumerate(_items(fields, "problems", MAX_PROBLEMS), 1):
        with located(f"problem {number}"):
            problems.append(_problem(number, given, folder, usual))
    return Source(
        fields.read("title", _words, ""),
        fields.read("text", _words, ""),
        fields.read("notation", read_settings, {}),
        fields.read("follow_through", _share, ONE),
        tuple(problems),
        fields | {"problems": [problem.data for problem in problems]},
    )


def _problem(number: int, data: object, folder: Path | None, usual: _Marking) -> Problem:
    fields = Fields(read_fields(data, _PROBLEM_KEYS))
    if "model" in fields and "generate" in fields:
        raise ModelError("Give `model` or `generate`, not both.")
    parts = []
    for letter, given in zip(ascii_lowercase, _items(fields, "parts", 26), strict=False):
        with located(f"part ({letter})"):
            parts.append(_part(f"{number}{letter}", given, usual))
    if any(part.quantity for part in parts) and not fields.keys() & {"model", "generate"}:
        raise ModelError("There is nothing to ask about; add `model` or `generate`.")
    ranges = fields.read("vary", _ranges, {})
    model, file = fields.read("model", lambda given: _model(given, folder, ranges), (None, None))
    problem = Problem(
        number,
        fields.read("title", _words, ""),
        fields.read("text", _words, ""),
        model,
        file,
        fields.read("generate", read_recipe, None),
        ranges,
        fields.read("require", lambda given: _required(given, ranges), {}),
        fields.read(
            "largest_denominator",
            lambda x: read_integer(x, 1, HIGHEST_DENOMINATOR),
            USUAL_DENOMINATOR,
        ),
        fields.read("diagram", read_flag, False),
        fields.read("show_model", read_flag, None),
        tuple(parts),
        fields | ({"model": saved_data(model)} if model else {}),
    )
    with located("vary"):
        _require_used(problem)
    return problem


def _part(label: str, data: object, usual: _Marking) -> Part:
    arguments = dict.fromkeys(p.name for row in all_quantities() for p in row.parameters)
    given = {"ask": data} if isinstance(data, str) else data
    if isinstance(given, Mapping) and "quantity" in given:
        raise ModelError("There is no key 'quantity'; did you mean 'ask'?", suggestion="ask")
    fields = Fields(read_fields(given, [*_PART_KEYS, *arguments, "start", "state", "entry"]))
    quantity = fields.read("ask", lambda name: rows_named(_words(name))[0].name, None)
    if quantity and "answer" in fields:
        raise ModelError("Give `ask` or your own `answer`, not both.")
    if "answer" in fields and "text" not in fields:
        raise ModelError("Add the `text` of the question that has this answer.")
    own = {"text", "points", "solution", *(("answer", *_OF_EVERY_PART) * ("answer" in fields))}
    if not quantity and ("text" not in fields or fields.keys() - own):
        raise ModelError("Add `ask` with a quantity; `markov-exact quantities` lists them.")
    return Part(
        label,
        quantity,
        {key: value for key, value in fields.items() if key not in _PART_KEYS},
        fields.read("at", _mapping, {}),
        fields.read("points", _points, ONE),
        fields.read("text", _words, ""),
        fields.read("solution", _words, ""),
        fields.read("answer", _formula, ""),
        *(_marking(fields, usual) if quantity or "answer" in fields else _Marking()),
        fields.read("method", _words, None),
    )


def _marking(fields: Fields, usual: _Marking) -> _Marking:
    places = fields.read("places", lambda x: read_integer(x, MIN_PLACES, 12), None)
    figures = fields.read("figures", lambda x: read_integer(x, MIN_PLACES, 12), None)
    if places and figures:
        raise ModelError("Give `places` or `figures`, not both.")
    if not (places or figures):
        places, figures = usual.places, usual.figures
    return _Marking(places, figures, fields.read("partial_credit", read_flag, usual.partial_credit))


def _formula(data: object) -> str:
    if is_nested(data) or not str(data).strip():
        raise ModelError("Give one number or formula, or yes or no; a list needs several parts.")
    return str(data).strip()


def _model(
    data: object, folder: Path | None, drawn: Collection[str]
) -> tuple[Model | None, Path | None]:
    """A file's name, a model's keys, or both: `{file: p.csv, orientation: columns}`.

    Keys that quote a drawn value, as in `patterns: <<w>>`, give a model only once it is drawn.
    """
    settings = {"file": data} if isinstance(data, str) else data
    if isinstance(settings, Mapping) and "file" in settings:
        if folder is None:
            raise ModelError(
                "A model's file cannot be read here; open what `sheet -o NAME.json` writes."
            )
        others = {key: value for key, value in settings.items() if key != "file"}
        file = folder / _words(settings["file"]).replace("\\", "/")
        return load_model(file, others), file
    return None if QUOTED.search(str(data)) else read_model(data, later=drawn), None


def _items(fields: Fields, key: str, most: int) -> list[object]:
    if not (items := as_list(fields.get(key))):
        raise ModelError(f"List the `{key}`, each on a line that starts with a dash.")
    if len(items) > most:
        raise LimitError(f"There are {len(items)} {key}, and there may be {most}; split them up.")
    return items


def _words(data: object) -> str:
    if is_nested(data):
        raise ModelError("YAML took this for a list or a mapping; put the words in single quotes.")
    if found := re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f]|\t(?=ext|imes|heta|au|o )", str(data)):
        raise ModelError(
            f"Double quotes made {found[0]!r} of a backslash and a letter; use single quotes."
        )
    return str(data).strip()


def _mapping(data: object) -> dict[str, object]:
    if not isinstance(data, Mapping):
        raise ModelError(f"Found '{data}'; write a mapping, such as {{p: 1/4}}.", found=data)
    return dict(data)


def _points(data: object) -> Rational:
    if (points := read_number(data)) < 0 or (points * 100).q != 1:
        raise ModelError(f"Found {data}; give 0 or more, in at most two decimal places.")
    return points


def _share(data: object) -> Rational:
    if not 0 <= (share := read_number(data)) <= 1:
        raise ModelError(f"Found {data}; give a share of the points from 0 to 1.", found=data)
    return share


def _ranges(data: object) -> dict[str, Sequence[str]]:
    ranges = {}
    for name, values in _mapping(data).items():
        with located(str(name)):
            ranges[symbol_name(name)] = read_range(values)
    return dict(sorted(ranges.items()))


def _required(data: object, ranges: Mapping[str, object]) -> dict[str, list[Condition]]:
    items = as_list(data)
    required = {str(x): read_conditions(str(x)) for x in ([data] if items is None else items)}
    named = {name for own in required.values() for condition in own for name in condition.symbols}
    if unknown := sorted(named - ranges.keys()):
        raise unknown_name("symbol under `vary` called", unknown[0], ranges)
    return required


def _require_used(problem: Problem) -> None:
    """A misspelt name would leave the model's symbol in place, and every variant the same."""
    texts = [problem.text, *(part.text + part.solution for part in problem.parts)]
    texts += [] if problem.model else [str(problem.data.get("model"))]
    places = [*QUOTED.findall(" ".join(texts)), problem.data.get("generate", "")]
    places += [str([*part.args.values(), *part.at.values(), part.answer]) for part in problem.parts]
    used = set(problem.model.symbols if problem.model else ())
    for word in re.findall(r"[^\W\d]\w*", str(places)):
        with suppress(MarkovError):
            used.add(symbol_name(word))
    for name in problem.ranges:
        if name not in used:
            raise unknown_name(
                "symbol", name, sorted(problem.model.symbols if problem.model else ())
            )
