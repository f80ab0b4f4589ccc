"""What every quantity returns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, to_float
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.values import Value, leaves, parts_of
from markov_exact.api.arithmetic import Arithmetic, formatted
from markov_exact.api.conversions import equals, numpy_value, require_numbers, sympy_value
from markov_exact.api.guessing import naming_keywords, no_attribute
from markov_exact.errors import QuestionError
from markov_exact.models.names import Names
from markov_exact.notation.lengths import require_writable
from markov_exact.notation.values import value_latex, value_text
from markov_exact.progress import showing_time
from markov_exact.questions.plain import with_named_rows
from markov_exact.questions.question import Question, Result

if TYPE_CHECKING:
    import sympy
    from numpy.typing import DTypeLike

    from markov_exact.api.equations import Equations
    from markov_exact.api.rounded import Rounded
    from markov_exact.marking import Marker, Verdict
    from markov_exact.numeric.floats import Array
    from markov_exact.plots.canvas import Plot
    from markov_exact.questions.cross_check import CrossCheck
    from markov_exact.solutions.explaining import Solution


class Answer(Arithmetic):
    """An exact answer, with the question that it answers. It calculates as its `.value` does.

    >>> import markov_exact as mx
    >>> pi = mx.MarkovChain([["1 - p", "p"], ["q", "1 - q"]], ["sun", "rain"]).stationary()
    >>> pi["sun"]
    q/(p + q)
    >>> pi.at(p="1/4", q=0.5)
    sun   2/3
    rain  1/3
    """

    def __init__(self, result: Result[Any]) -> None:
        self.result = result
        self._markers: dict[str, Marker] = {}

    @staticmethod
    def to(question: Question) -> Answer:
        with showing_time("Solving"):
            return Answer(question.solve())

    @cached_property
    def value(self) -> Any:
        """A SymPy expression or matrix (a vector is a column); else lists, dicts and booleans."""
        return sympy_value(self.result.value, self.result.question)

    @property
    def conditions(self) -> list[sympy.Rel]:
        """Where the answer holds, as SymPy relations."""
        from markov_exact.algebra.sympy_bridge import condition_to_sympy

        question = self.result.question
        own = question.assumptions.own_symbols()
        return [condition_to_sympy(condition, own) for condition in question.conditions]

    def at(self, values: Mapping[Any, object] | None = None, /, **named: object) -> Answer:
        """The answer with values put in for symbols: `.at(p="1/4")`, or `.at({"lambda": 2})`.

        The question is solved again, so the answer is true on the edge of the conditions too.
        """
        question = self.result.question
        return Answer.to(question.at(question.read_values({**(values or {}), **named})))

    def entry(self, row: object, column: object = None) -> Answer:
        """One entry, or one row of a table, as an answer with its own solution and check.

        >>> import markov_exact as mx
        >>> two_steps = mx.MarkovChain("[3/4 1/4; 1/2 1/2]", ["sun", "rain"]).power(2)
        >>> two_steps.entry("sun", "rain"), two_steps.entry("sun", "rain").check("0.31").status
        (5/16, 'rounded')
        """
        part = self.result.entry(row)
        return Answer(part if column is None else part.entry(column))

    def to_data(self) -> Any:
        """JSON-ready data: objects keyed by name, and numbers as strings in SymPy's syntax."""
        return self.result.to_data()

    def to_numpy(self) -> Array:
        """An array of floats. Symbols need values first; an infeasible action is NaN."""
        return numpy_value(self.result.value)

    def text(self, digits: int | None = None) -> str:
        """A labelled table, with decimals to `digits` places beside the exact numbers."""
        require_writable(self.result.value, "reading")
        return value_text(with_named_rows(self.result), self.result.question.printer(digits))

    def latex(self, digits: int | None = None) -> str:
        """LaTeX for math mode."""
        require_writable(self.result.value, "reading")
        return value_latex(with_named_rows(self.result), self.result.question.printer(digits))

    def rounded(self, digits: int = 4) -> Rounded:
        """For reading: the table with decimals in place of the exact numbers.

        >>> import markov_exact as mx
        >>> mx.MarkovChain("[3/4 1/4; 1/2 1/2]", ["sun", "rain"]).stationary().rounded(2)
        sun   0.67
        rain  0.33
        """
        from markov_exact.api.rounded import Rounded

        return Rounded(self.result, digits)

    def explain(
        self,
        *,
        detail: str = "full",
        method: str | None = None,
        diagram: bool | None = None,
        problem: bool = True,
        digits: int | None = 4,
        **notation: str,
    ) -> Solution:
        """The worked solution: `str()`, `.latex()`, `.markdown()`, `.html()` and `.save(path)`.

        `detail` is "steps" (every row operation), "full", "outline" (no working) or "answer".
        `method` picks a route where courses teach several. `diagram` is by default drawn for small
        models. Without `problem` the question and the model are left out. Decimals have `digits`
        places. `notation` is "norris", "grinstead-snell", "ross" or "sutton-barto"; or set one
        thing at a time: `discount="beta"`, `stationary="w"`, `orientation="columns"`.
        """
        from markov_exact.solutions.explaining import explain

        return explain(
            self.result,
            detail=detail,
            method=method,
            diagram=diagram,
            problem=problem,
            digits=digits,
            **notation,
        )

    def plot(
        self,
        *,
        at: Mapping[Any, object] | None = None,
        against: object = None,
        between: object = None,
        only: object = None,
        history: bool = True,
        title: str | None = None,
    ) -> Plot:
        """A Matplotlib figure of the answer.

        `at` gives values to symbols. `against` is the symbol on the horizontal axis, and `between`
        the two ends of that axis. `only` names the states to show. An answer that is the last of
        several steps is drawn with those before it, unless `history` is false.
        """
        from markov_exact.plots import plot

        return plot(self.result, at, against, between, only, history, title)

    def check(
        self,
        attempt: object = None,
        *,
        working: Mapping[str, object] | str | None = None,
        earlier: Iterable[Verdict] = (),
        entry: object = None,
        digits: int | None = None,
        hint: bool = False,
    ) -> Verdict:
        """Whether a hand calculation is right, where it is wrong, and which mistake gives it.

        `attempt` is text, numbers, lists, a mapping by state, NumPy or SymPy; with `entry`, it is
        that one entry. A page of working is judged line by line, as the `attempt` or as the
        `working`, which may instead hold named steps, such as `{"N": ...}`. They, and the verdicts
        on `earlier` parts of the problem, are followed through. A decimal must show two digits,
        or else `digits`. A `hint` gives the place and the kind of a slip, but not the answer.

        >>> import markov_exact as mx
        >>> pi = mx.MarkovChain("[3/4 1/4; 1/2 1/2]").stationary()
        >>> pi.check("0.67, 1/3").status, pi.check([2, 1]).mistakes
        ('rounded', ['not-normalized'])
        """
        attempt = attempt.result.value if isinstance(attempt, Answer) else attempt
        marker = self.marker(digits=digits, entry=entry)
        return marker.check(attempt, working=working, earlier=earlier, hint=hint)

    def marker(
        self, *, digits: int | None = None, entry: object = None, orientation: str = "rows"
    ) -> Marker:
        """What `check` uses: it makes each mistake once, however many attempts it marks."""
        from markov_exact.marking import Marker

        key = repr((digits, entry, orientation))
        if key not in self._markers:
            self._markers[key] = Marker(
                self.result, digits=digits, entry=entry, orientation=orientation
            )
        return self._markers[key]

    def derivative(self, symbol: object) -> Answer:
        """The derivative of each entry in one symbol. `.at` puts values in afterwards.

        >>> import markov_exact as mx
        >>> pi = mx.MarkovChain([["1 - p", "p"], ["1/2", "1/2"]]).stationary()
        >>> pi.derivative("p").at(p="1/2")[0]
        -1/2
        """
        from markov_exact.topics.derivative.question import derivative

        return Answer(derivative(self.result, symbol))

    def equations(self) -> Equations:
        """The equations that define every entry, as SymPy `Eq`s; `.unknowns` names the entries.

        >>> import markov_exact as mx
        >>> mx.MarkovChain("[3/4 1/4; 1/2 1/2]", ["sun", "rain"]).hitting_time("rain").equations()
        k(sun) = k(rain)/4 + 3*k(sun)/4 + 1
        k(rain) = 0
        """
        from markov_exact.api.equations import equations_of

        return equations_of(self.result.question)

    def cross_check(self) -> CrossCheck:
        """The same quantity from NumPy, beside this one; true if they agree."""
        from markov_exact.questions.cross_check import cross_check

        return cross_check(self.result)

    def __getitem__(self, key: object) -> Any:
        """`[state]`, `[row, column]` or `[state, action]`; the items of a list by position."""
        return sympy_value(_part(self.result.value, key), self.result.question)

    def keys(self) -> list[Label]:
        """The names of the entries or rows, so that `dict(answer)` works."""
        return list(parts_of(self.result.value) or ())

    def items(self) -> list[tuple[Label, Any]]:
        return list(zip(self.keys(), self, strict=True))

    def __iter__(self) -> Iterator[Any]:
        """The entries of a vector, the rows of a table, or the items of a list."""
        return (sympy_value(part, self.result.question) for part in self._parts())

    def __contains__(self, item: object) -> bool:
        """Whether there is an entry of that name; in a list, whether it is an item."""
        parts = parts_of(self.result.value)
        return item in (list(self) if parts is None else Names("entry", parts))

    def __len__(self) -> int:
        return len(self._parts())

    def _parts(self) -> list[Value]:
        value = self.result.value
        if (parts := parts_of(value)) is not None:
            return list(parts.values())
        if not isinstance(value, list):
            raise TypeError("This answer is a single value; use `.value`.")
        return value

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Answer):
            other = parts_of(other.result.value) or other.result.value
        if equals(self.result.value, other, self.result.question):
            return True
        # A closed form has many spellings, which only the marker can prove equal.
        has_closed_form = any(isinstance(x, ClosedForm) for _, x in leaves(self.result.value))
        return has_closed_form and other is not None and self.check(other).status == "exact"

    __hash__ = None  # type: ignore[assignment]

    def __bool__(self) -> bool:
        value = self.result.value
        if parts_of(value) is not None:
            raise QuestionError("This answer has several entries, so it is neither true nor false.")
        return bool(value)

    def _number(self, instead: str = "to_numpy") -> Entry:
        if not isinstance(value := self.result.value, ENTRY_TYPES):
            raise QuestionError(
                f"This answer is not one number; pick an entry, or use `.{instead}()`."
            )
        require_numbers([value])
        return value

    def __float__(self) -> float:
        return to_float(self._number())

    def __int__(self) -> int:
        x = self._number()
        return int(Fraction(int(x.p), int(x.q)) if isinstance(x, Rational) else to_float(x))

    def __format__(self, spec: str) -> str:
        """`f"{answer:.3f}"` for one number. Without a precision or a type, the exact text."""
        if re.fullmatch(r"(.?[<>^])?\d*s?", spec):
            return format(str(self), spec)
        return formatted(self._number("rounded"), spec)

    def _latex(self, printer: sympy.printing.latex.LatexPrinter) -> str:
        """For `sympy.latex`, which would set names and lists in typewriter type."""
        is_sympy = isinstance(self.result.value, (*ENTRY_TYPES, Vector, Matrix))
        return str(printer._print(self.value)) if is_sympy else self.latex()

    if not TYPE_CHECKING:  # or the type checker would let every name pass

        def __getattr__(self, name):
            is_of_value = name[0] != "_" and "result" in vars(self) and hasattr(self.value, name)
            raise no_attribute(self, name, f"use `.value.{name}`." if is_of_value else None)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return self.to_numpy().astype(dtype or float)

    def _sympy_(self) -> object:
        import sympy

        return sympy.S(self.value) if isinstance(self.value, bool) else self.value

    def __repr__(self) -> str:
        question = self.result.question
        where = question.printer().conditions_text(question.conditions)
        return f"{self.text()}\nfor {where}" if where else self.text()

    def _repr_latex_(self) -> str:
        question = self.result.question
        where = question.printer().conditions_latex(question.conditions)
        return rf"$\displaystyle {self.latex()}" + (
            rf"\qquad \text{{for }} {where}$" if where else "$"
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Answer, (self.result,)


naming_keywords(Answer)


def _part(value: Value, key: object) -> Value:
    if isinstance(value, list):
        part: Value = value[cast(int, key)]
        return part
    if (parts := parts_of(value)) is None:
        raise QuestionError(f"There is no entry '{key}' in a single value.")
    names = Names("entry", parts)
    if key not in names and isinstance(key, tuple) and len(key) == 2:
        return _part(_part(value, key[0]), key[1])
    found: Value = parts[names[key]]
    return found
